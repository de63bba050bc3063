"""The plain way to retag a folder: mediafile and a dictionary. It edits in place, and has no undo.

Arguments: the folder, a JSON file from each genre to its new ones, and `--write` to save.
"""

import json
import sys
from pathlib import Path

from mediafile import MediaFile

if __name__ == "__main__":
    folder, table = Path(sys.argv[1]), json.loads(Path(sys.argv[2]).read_text())
    for path in sorted(folder.rglob("*")):
        if path.suffix in (".mp3", ".flac", ".m4a", ".opus"):
            media = MediaFile(path)
            old = media.genres or []
            new = list(dict.fromkeys(each for genre in old for each in table.get(genre) or [genre]))
            if new != old:
                print(path, "; ".join(old), "; ".join(new), sep="\t")
                if "--write" in sys.argv:
                    media.genres = new
                    media.save()
