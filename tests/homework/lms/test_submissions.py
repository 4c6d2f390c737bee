"""Matching files to students, marks, and the gradebook."""

import pytest

from coursebook.homework.lms import enrolment, submissions


@pytest.mark.parametrize(
    "name, owner",
    [
        ("007.ipynb", "007"),
        ("007 (1).IPYNB", "007"),
        ("007/homework.ipynb", "007"),
        ("final version.ipynb", "007"),  # by the id inside it
        ("nunezjose_4411_98765_007.ipynb", "007"),
        ("nunezjose_LATE_4411_98765_007-1.ipynb", "007"),
        ("José Núñez_5176_assignsubmission_file_/007.ipynb", "007"),
        ("José Núñez_5176_assignsubmission_file/hw.ipynb", "007"),
        ("Participant_5176_assignsubmission_file_007.ipynb", "007"),
        ("B2.ipynb", "b2"),  # renaming a file is how an instructor settles whose it is
        ("weili_4412_98766_007.ipynb", None),
        ("Li Wei_5177_assignsubmission_file_/007.ipynb", None),
    ],
)
def test_a_file_goes_to_its_student_unless_the_clues_disagree(term, name, owner):
    term.assign(**{"007": "José Núñez", "b2": "Li Wei"})
    term.submit("007", name=name)
    matched, unmatched = submissions.collect(term.inbox, enrolment.load(term.root, term.name))
    assert [student for student in matched if matched[student]] == [owner] * bool(owner)
    assert unmatched == ({} if owner else {name: "it could belong to 007 or b2"})
