"""From a reader's own file to compared models, intervals, the next runs, and a saved study."""

from .comparison import Comparison, compare
from .definition import define_task
from .effects import importance, partial_dependence, shap_values
from .export import export
from .methods import methods_paragraph
from .planning import best_conditions, next_runs, pareto_front, predict_targets
from .prediction import half_width, predict
from .roles import ROLES, RoleQuestionError, suggest_roles
from .screening import open_file, overview, read_new_rows, suspects, with_unit
from .stored import load, stored_level
from .task import FEW_FEEDSTOCKS, QUESTIONS, Task
from .values import stray_words

__all__ = [
    "FEW_FEEDSTOCKS",
    "QUESTIONS",
    "ROLES",
    "Comparison",
    "RoleQuestionError",
    "Task",
    "best_conditions",
    "compare",
    "define_task",
    "export",
    "half_width",
    "importance",
    "load",
    "stored_level",
    "methods_paragraph",
    "next_runs",
    "open_file",
    "overview",
    "pareto_front",
    "partial_dependence",
    "predict",
    "predict_targets",
    "read_new_rows",
    "shap_values",
    "stray_words",
    "suggest_roles",
    "suspects",
    "with_unit",
]
