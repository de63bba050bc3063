<?xml version="1.0" encoding="UTF-8"?>

<DJ_PLAYLISTS Version="1.0.0">
  <PRODUCT Name="rekordbox" Version="6.8.0" Company="AlphaTheta"/>
  <COLLECTION Entries="3">
    <TRACK TrackID="101" Name="Night Bus" Artist="The Examples" Grouping="" Genre="Drum &amp; Bass"
           AverageBpm="174.00" Label="" Location="file://localhost/Music/Night%20Bus.aiff">
      <TEMPO Inizio="0.025" Bpm="174.00" Metro="4/4" Battito="1"/>
      <POSITION_MARK Name="Drop" Type="0" Start="44.1" Num="0"/>
    </TRACK>
    <TRACK TrackID="102" Name="Águas" Artist="" Genre="Forró"/>
    <TRACK TrackID="103" Name="Voice Memo" Artist="" Genre=""/>
  </COLLECTION>
  <PLAYLISTS>
    <NODE Type="0" Name="ROOT" Count="1">
      <NODE Name="Friday" Type="1" KeyType="0" Entries="1"><TRACK Key="101"/></NODE>
    </NODE>
  </PLAYLISTS>
</DJ_PLAYLISTS>
