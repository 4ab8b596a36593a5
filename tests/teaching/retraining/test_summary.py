import pytest

from scorer.teaching.retraining.summary import summarise


def report(no_worse=True, confusion=None, **errors):
    comparisons = [
        {
            "basis": basis,
            "before": {"errors": before},
            "after": {"errors": after, "confusion": confusion or {}},
        }
        for basis, (before, after) in errors.items()
    ]
    return {"no_worse": no_worse, "comparisons": comparisons}


@pytest.mark.parametrize(
    ("given", "result", "said", "advice"),
    [
        (report(held_out=(6, 0), own=(9, 0)), "better", "no mistakes; before, it made 6", "play"),
        (report(general=(2, 2), own=(3, 0)), "better", "learnt from", "too few pictures"),
        (report(held_out=(0, 0), own=(0, 0)), "same", "already read well", "play"),
        (report(held_out=(0, 0), own=(1, 1)), "same", "1 mistake, as before", "wrong box"),
        (report(False, held_out=(3, 1), general=(0, 9)), "worse", "other pigs", "longer"),
        (
            report(confusion={"snouter": {"snouter": 1, "trotter": 1}}, held_out=(4, 1)),
            "better",
            "It helped",
            "slips on: Snouter.",
        ),
    ],
)
def test_it_says_whether_it_helped_and_what_to_try(given, result, said, advice):
    summary = summarise(given)
    assert summary.result == result
    assert said in f"{summary.headline} {summary.detail}"
    assert advice in summary.advice


@pytest.mark.parametrize(("before", "after", "result"), [(4, 1, "better"), (1, 4, "same")])
def test_fewer_questions_help_too(before, after, result):
    given = report(held_out=(0, 0))
    given["comparisons"][0]["before"]["questions"] = before
    given["comparisons"][0]["after"]["questions"] = after
    summary = summarise(given)
    assert summary.result == result
    assert f"unsure of {after} of them; before, of {before}" in summary.detail
