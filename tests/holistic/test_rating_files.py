from pathlib import Path

import pytest

from scoring.errors import InputError
from scoring.holistic.analysing import NamedPrompt, prompts_of
from scoring.holistic.rating_files import read_ratings
from scoring.prompt import Prompt
from scoring.tables.writing import Format, write_table

BEES, ANTS = Prompt("Bees?", ("Bees fly.",)), Prompt("Ants?", ("Ants walk.",))
KNOWN = [NamedPrompt("bees", "Insects", BEES), NamedPrompt("ants", "Insects", ANTS), NamedPrompt("3", "Hives", BEES)]


@pytest.fixture
def read(tmp_path):
    def read(content, *group_by):
        (tmp_path / "ratings.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_ratings(tmp_path / "ratings.csv", group_by)

    return read


def test_a_table_as_a_teacher_keeps_it(read, tmp_path):
    found = read(
        "Student;Audio file;Rater 1;Rater 2;First language;Note\n"
        "Zoë  Li;year 9\\a.mp3;3,5;3/4;Korean;one\nzoë li;b.mp3;;0;korean;two\n"
        "Ben;c.mp3;;;Polish;three\nCy;d.mp3;2.0;;Korean;four\n"
    )
    assert [(r.speaker, r.score, r.second_score) for r in found.ratings] == [
        ("zoë li", 3.5, 3),
        ("zoë li", 0, None),
        ("cy", 2, None),
    ]
    assert found.ratings[0].recording == tmp_path / "year 9" / "a.mp3" and found.unscored_rows == (4,)
    assert [rating.groups for rating in found.ratings] == [{"First language": "Korean"}] * 3


def test_other_spellings_are_one_speaker_and_one_group_and_unused_columns_are_named(read):
    found = read(
        "speaker,text,score,L1,Note\n"
        "Zoë,Bees,1,Thai,a\nZoe\u0308,Bees,2,Thai.,b\nZoë.,Bees,3,\uff34hai,c\nBen,Bees,3,Polish,d\n"
    )
    assert [(r.speaker, r.groups) for r in found.ratings[:3]] == [("zoë", {"L1": "Thai"})] * 3
    assert found.unused_columns == ("Note",)


@pytest.mark.parametrize("cell", ["2.5", "2,5", "2.5E+00", "２．５", "2.5 / 4"])
def test_a_score_is_read_however_it_is_spelled(read, cell):
    assert read(f"speaker;text;score\na;Bees;{cell}\n").ratings[0].score == 2.5


def test_a_workbook_reads_as_its_csv_does(read):
    table = (["speaker", "transcript", "score"], [["a", "Bees fly, mostly.", 3], ["b", "=bees", 2.5]])
    assert read(write_table(*table, Format.XLSX)) == read(write_table(*table, Format.CSV))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("speaker,text,score\na,Bees,5\nb,Bees,good\n", "Row 2: “5” is not a score from 0 to 4.\nRow 3: “good”"),
        ("speaker,text,score\na,Bees,-1\n", "not a score"),
        ("speaker,text,score\na,Bees,3/5\n", "not a score"),
        ("speaker,text,score\n,Bees,1\n", "Row 2: The speaker is missing"),
        ("speaker,text,score\na,,1\n", "neither a recording nor a transcript"),
        ("speaker,score\na,1\n", "“recording” or “transcript”"),
        ("text,score\nBees,1\n", "no column called “speaker”"),
        ("speaker,text,score\na,Bees,\n", "No row has a score"),
    ],
)
def test_problems_name_their_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_groupings_can_be_chosen(read):
    content = "speaker,text,score,Class,L1\na,Bees,1,9a,Thai\n"
    assert read(content, "l1").ratings[0].groups == {"L1": "Thai"}
    with pytest.raises(InputError, match="no column “age”"):
        read(content, "age")


def test_prompts_are_found_by_id_or_title(read):
    ratings = read("speaker,text,score,prompt\na,Bees,1,ANTS\na,Bees,1,hives\n").ratings
    assert prompts_of(ratings, KNOWN) == {"ANTS": ANTS, "hives": BEES}
    assert prompts_of(read("speaker,text,score\na,Bees,1\n").ratings, KNOWN[:1]) == {"": BEES}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Insects,Bees,", "Several prompts"),
        ("wasps,Bees,", "No prompt is"),
        (",Bees,", "is missing"),
        ("bees,,x.mp3", "x.mp3"),
    ],
)
def test_every_row_is_checked_before_the_slow_work(read, row, message):
    with pytest.raises(InputError, match=f"Row 2: .*{message}"):
        prompts_of(read(f"speaker,score,prompt,text,audio\na,1,{row}\n").ratings, KNOWN)


def test_the_corpus_is_a_ratings_file():
    ratings = read_ratings(Path(__file__).parents[2] / "corpus" / "rated.jsonl").ratings
    assert (len(ratings), len({rating.speaker for rating in ratings})) == (192, 48)
