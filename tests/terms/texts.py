"""A short text in which the right terms, abbreviations and aliases are known."""

import random

MARSH = """\
The salt marsh lies behind the dunes, and the tide floods the salt marsh twice a day.
Salt marshes trap sediment, and a saltmarsh grows upward as the sediment settles.
We measured the soil organic carbon (SOC) of each salt marsh in the estuary.
The SOC was highest near the tidal creek, where the mudflat meets the cordgrass.
They took salt, marsh maps and boots to the tidal creek.
Glasswort, also known as marsh samphire, colonises the mudflat before the cordgrass does.
The mean annual temperature (MAT) of the estuary has risen, and the MAT limits the cordgrass.
A mat of algae covers the mudflat, and the mat dries at low tide.
The colour of the sediment shows its oxygen, and a dark color means that it has none.
The sample 3f9a7c2e41b8 was taken from the tidal creek by the Estuary Research Council.
Records of the sediment are kept by the Estuary Research Council under 3f9a7c2e41b8.
"""


def clinic_notes():
    """The two names of the exam replace each other, while opposites and siblings stand together."""
    chance = random.Random(0)
    frames = [
        "The {exam} of the dead {who} showed a {size} {growth} in the {organ}.",
        "After death, the pathologist found a {size} {growth} at {exam} of the {organ}.",
        "The physician examined the {who} at the hospital and prescribed a drug for the {organ}.",
        "A physician at the clinic treated the {size} {growth} of the {who} with chemotherapy.",
        "Blood pressure may increase or decrease in the {who}, for hours or minutes.",
        "A {size} dose may decrease or increase the heart rate within minutes or hours.",
        "The ultrasound scan showed a gray {growth} near the lymph node of the {organ}.",
    ]
    fillers = {
        "exam": ["autopsy", "necropsy"],
        "who": ["patient", "woman", "man", "child", "smoker", "soldier"],
        "size": ["large", "small", "second", "new", "hard", "painful"],
        "growth": ["tumor", "cyst", "lesion", "nodule"],
        "organ": ["liver", "kidney", "lung", "pancreas", "spleen", "brain"],
    }
    return "\n".join(
        frame.format_map({name: chance.choice(words) for name, words in fillers.items()})
        for frame in frames * 40
    )


COAST = """\
A salt marsh is a coastal meadow of grasses that the tide floods twice a day.
Salt marshes trap the sediment of the estuary, and a saltmarsh grows upward as it settles.
The salt marsh shelters young fish from the storms of winter.
The bare shore of fine silt that lies below the salt marsh is called a mudflat.
Wading birds feed on the mudflat whenever the tide has gone out.
Mudflats shine like mirrors in the evening.
A winding channel through which the tide fills and drains a marsh is known as a tidal creek.
Crabs dig their burrows into the soft banks of the tidal creek.
We measured the soil organic carbon (SOC) of each plot in the estuary.
The SOC was highest near the tidal creek, and the soil organic carbon rose with age.
Glasswort, also known as marsh samphire, colonises the mudflat before the cordgrass does.
Cooks gather glasswort in the summer, and they pickle marsh samphire for the winter.
Cordgrass is a tough grass that binds the sediment with its creeping roots.
The cordgrass stands taller than any other plant of the lower shore.
The samples were taken by the Estuary Research Council in the spring.
Records of the sediment are kept by the Estuary Research Council in its library.
"""
