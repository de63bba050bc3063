<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple Computer//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Major Version</key><integer>1</integer>
	<key>Date</key><date>2024-05-01T10:00:00Z</date>
	<key>Tracks</key>
	<dict>
		<key>101</key>
		<dict>
			<key>Track ID</key><integer>101</integer>
			<key>Name</key><string>Night Bus</string>
			<key>Artist</key><string>The Examples</string>
			<key>Grouping</key><string>Late</string>
			<key>Genre</key><string>Drum &#38; Bass</string>
			<key>Date Added</key><date>2020-01-02T03:04:05Z</date>
			<key>Persistent ID</key><string>0123456789ABCDEF</string>
			<key>Location</key><string>file:///Music/Night%20Bus.m4a</string>
		</dict>
		<key>102</key>
		<dict>
			<key>Track ID</key><integer>102</integer>
			<key>Name</key><string>Águas</string>
			<key>Genre</key><string>Forró</string>
			<key>Compilation</key><true/>
		</dict>
		<key>103</key>
		<dict>
			<key>Track ID</key><integer>103</integer>
			<key>Name</key><string>Voice Memo</string>
		</dict>
	</dict>
	<key>Playlists</key>
	<array>
		<dict>
			<key>Name</key><string>Library</string>
			<key>Playlist Items</key>
			<array><dict><key>Track ID</key><integer>101</integer></dict></array>
		</dict>
	</array>
</dict>
</plist>
