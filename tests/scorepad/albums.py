"""A stand-in reader, which takes each picture's width for what it shows."""

from vision.reading import Box, Contact, Pig, Pose, Reading

SHOWS = {
    "five": ("trotter", "side_dot"),
    "ten": ("snouter", "side_dot"),
    "sixty": ("leaning_jowler", "leaning_jowler"),
    "out": ("side_dot", "side_no_dot"),
    "unsure": ("trotter", "trotter"),
    "oinker": ("trotter", "side_dot"),
}


class Reader:
    def read(self, picture, **_):
        name = dict(enumerate(SHOWS, 40)).get(picture.size[0])
        if name is None:  # A video's frame, which is searched for spare pigs.
            return Reading(())
        pigs = tuple(
            Pig(Pose(pose), 0.9, Box(n * 20, 0, n * 20 + 15, 15))
            for n, pose in enumerate(SHOWS[name])
        )
        contact = Contact.TOUCHING if name == "oinker" else Contact.APART
        return Reading(pigs, contact, doubts=("it is dark",) * (name == "unsure"))
