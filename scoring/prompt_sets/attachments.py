"""The files that come with a set of prompts: the rest of its zip, or of its folder. A zip is never unpacked to disk."""

import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from scoring.errors import InputError

Opener = Callable[[str], bytes]  # From a name as a prompt gives it.

MAX_UNPACKED_BYTES = 1024**3
MAX_MEMBER_BYTES = 100 * 1024**2
MAX_MEMBERS = 20_000
UTF8_NAME, ENCRYPTED = 0x800, 0x1  # Bits of a member's flags.
DAMAGED = "The zip is damaged. Make it again."


class Archive:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        members = archive.infolist()
        if len(members) > MAX_MEMBERS:
            raise InputError(f"The zip has more than {MAX_MEMBERS:,} files.")
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise InputError(f"The zip unpacks to more than {MAX_UNPACKED_BYTES // 1024**3} GB. Split it.")
        self._archive = archive
        self.members: dict[PurePosixPath, zipfile.ZipInfo] = {}
        self._by_name: dict[str, list[PurePosixPath]] = defaultdict(list)
        for member in members:
            path = _path(_member_name(member))
            if path.is_absolute() or ".." in path.parts:
                raise InputError(f"The zip has a file that points outside it: “{path}”.")
            # What macOS and Office leave beside a person's files.
            if not member.is_dir() and not any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts):
                self.members[path] = member
                self._by_name[path.name.casefold()].append(path)

    def find(self, name: str, folder: PurePosixPath) -> PurePosixPath:
        """By its path from `folder`, or else by its name alone, in any case."""
        path = _path(name)
        if folder / path in self.members:
            return folder / path
        match self._by_name.get(path.name.casefold(), []):
            case [only]:
                return only
            case [first, second, *_]:
                raise InputError(f"The zip has both “{first}” and “{second}”. Give the folder too.")
        raise InputError("The zip has no file of this name. Give the whole name, with an ending such as .mp3.")

    def read(self, path: PurePosixPath, most_bytes: int = MAX_MEMBER_BYTES) -> bytes:
        member = self.members[path]
        if member.file_size > most_bytes:
            raise InputError(f"The file is larger than {most_bytes // 1024**2} MB.")
        # Python unpacks the other methods without regard to the size that the zip states.
        if member.flag_bits & ENCRYPTED or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("The zip has a password or an unusual compression. Make an ordinary one.")
        try:
            with self._archive.open(member) as file:
                return file.read(member.file_size + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError) as error:
            raise InputError(DAMAGED) from error


def folder_opener(folder: Path) -> Opener:
    def read(name: str) -> bytes:
        try:
            path = (folder / _path(name)).resolve()
            if not path.is_relative_to(folder.resolve()):
                raise InputError("It must be in the same folder as the prompts, or in a folder inside that.")
            if not path.is_file():
                raise InputError("There is no file of this name beside the prompts.")
            with path.open("rb") as file:
                return file.read(MAX_MEMBER_BYTES + 1)
        except (OSError, ValueError) as error:
            raise InputError("The file cannot be opened.") from error

    return read


def no_attachments(name: str) -> bytes:
    raise InputError("This file did not come with the prompts. Put them together in a zip, and upload that.")


def _member_name(member: zipfile.ZipInfo) -> str:
    if not member.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            return member.filename.encode("cp437").decode()
    return member.filename


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))
