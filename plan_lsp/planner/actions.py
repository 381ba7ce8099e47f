"""Everything that the planner can be asked to do."""

from plan_lsp.planner.expanding import Estimate, Expand, Mend
from plan_lsp.planner.splitting import Split

SPLIT = Split()
EXPAND = Expand()
ESTIMATE = Estimate()
MEND = Mend()
