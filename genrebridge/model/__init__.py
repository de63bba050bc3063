"""What a bridge holds: built, resolved against, fitted, saved and migrated."""
