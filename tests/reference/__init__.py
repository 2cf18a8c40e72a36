"""R's values, and the tables that they were computed on."""

import json
from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parent
R = json.loads((FOLDER / "r_values.json").read_bytes())
TABLES = {name: pd.DataFrame(rows) for name, rows in R["tables"].items()}
GOWER = json.loads((FOLDER / "r_gower.json").read_bytes())
