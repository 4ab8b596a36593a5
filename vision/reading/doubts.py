"""When a reading is too uncertain to score without asking, and how to say so."""

from collections.abc import Sequence

from vision.reading import Contact, Pig, Reading

SURE_OF_POSE = 0.92
SURE_OF_CONTACT = {Contact.APART: 0.965, Contact.TOUCHING: 0.93, Contact.STACKED: 0.85}

TOO_SMALL = "the pigs are too small in the picture to be sure"
CUT_OFF = "a pig is partly outside the picture"
NO_PIG = "one of them may not be a pig"
POOR_FIT = "the pigs are close, and their shapes fit the picture poorly"
ABOUT_THE_PICTURE = (TOO_SMALL, CUT_OFF, NO_PIG, POOR_FIT)

_CONTACT = {
    Contact.APART: "the pigs look apart, but may be touching",
    Contact.TOUCHING: "the pigs seem to touch, but one view cannot settle it",
    Contact.STACKED: "one pig seems to lie on the other, but one view cannot settle it",
}


def about_the_pigs(reading: Reading) -> list[str]:
    """For any number of pigs."""
    if reading.contact:
        return about_the_throw(reading.pigs, reading.contact, reading.contact_confidence)
    unsure = sum(pig.confidence < SURE_OF_POSE and not pig.touching for pig in reading.pigs)
    if unsure == 1:
        return ["one pig's pose is in doubt"]
    return [f"{unsure} pigs' poses are in doubt"] if unsure else []


def about_the_throw(pigs: Sequence[Pig], contact: Contact, confidence: float) -> list[str]:
    doubts = [_CONTACT[contact]] if confidence < SURE_OF_CONTACT[contact] else []
    if contact is not Contact.APART:
        return doubts  # Poses do not count in an Oinker or a Piggyback.
    for side, pig in zip(("left", "right"), pigs, strict=True):
        if pig.confidence < SURE_OF_POSE:
            likeliest = sorted(pig.chances, key=pig.chances.__getitem__, reverse=True)[:2]
            choices = " or ".join(pose.replace("_", " ") for pose in likeliest)
            doubts.append(f"the {side} pig may be {choices}")
    return doubts
