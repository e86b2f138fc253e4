"""A short text in which the right terms, abbreviations and aliases are known."""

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
