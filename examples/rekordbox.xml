<?xml version="1.0" encoding="UTF-8"?>
<DJ_PLAYLISTS Version="1.0.0">
  <COLLECTION Entries="6">
    <TRACK TrackID="1" Name="Cellar Door" Genre="Deep/Soulful House"/>
    <TRACK TrackID="2" Name="Grid Lines" Genre="Techno (Peak Time / Driving)"/>
    <TRACK TrackID="3" Name="Liquid Steps" Genre="liquid dnb"/>
    <TRACK TrackID="4" Name="Glitter Run" Genre="Italo"/>
    <TRACK TrackID="5" Name="Second Wind" Genre="Peak Hour"/>
    <TRACK TrackID="6" Name="Untitled 4" Genre="Promo"/>
  </COLLECTION>
</DJ_PLAYLISTS>
