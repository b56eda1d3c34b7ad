"""The marks that stand for a missing value, in lower case, and the common units."""

MISSING_TEXT = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "\\n", "?", "??", ".", "..", "...", "…"}
    | {"-", "--", "---", "–", "—", "−", *("*" * n for n in range(2, 9))}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!"}
    | {"#nv", "#wert!", "#zahl!", "#bezug!", "#calc!", "#error!"}
)
# Among numbers these are gaps too. Among words they may be levels: "none" beside "mild".
MISSING_VALUE = MISSING_TEXT | (
    {"none", "nil", "missing", "unknown", "nd", "n.d.", "n/d", "n.a", "k.a.", "*", ":", "_"}
    | {sign + word for sign in ("", "+", "-", "−") for word in ("inf", "infinity", "∞", "nan")}
)
UNITS = frozenset(
    "s ms µs us ns sec secs seconds min mins minutes h hr hrs hours days yr years "  # noqa: SIM905
    "m cm mm km µm nm ft in mi g kg mg lb lbs oz l L ml mL mol M N kN J kJ W kW kWh Pa kPa hPa "
    "MPa bar psi atm V mV A mA Ω ohm Hz kHz K ° °C °F deg rad rpm mph km/h m/s m2 m² m3 m³ "
    "ppm dB kcal mmHg".split()
)
