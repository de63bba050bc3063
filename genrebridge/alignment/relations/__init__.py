"""The typed alignment: which target tags are the same as, broader than or related to each source tag."""
