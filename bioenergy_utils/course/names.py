"""Which names a cell of code sets, and which it needs from other cells."""

import ast


def _free_names(node: ast.AST) -> set[str]:
    """Find the names that a function, class or comprehension reads and does not set itself."""
    read: set[str] = set()
    own: set[str] = set()
    for part in ast.walk(node):
        if isinstance(part, ast.Name):
            (read if isinstance(part.ctx, ast.Load) else own).add(part.id)
        elif isinstance(part, ast.arg):
            own.add(part.arg)
        elif isinstance(part, ast.FunctionDef | ast.ClassDef | ast.ExceptHandler) and part.name:
            own.add(part.name)
    # Decorators and default values are read outside the function, whatever its own names are.
    outside = list(getattr(node, "decorator_list", []))
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        outside += [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    return (read - own).union(*map(_free_names, outside))


class CellNames(ast.NodeVisitor):
    """The global names of one cell, found in the order in which Python runs it.

    Attributes
    ----------
    assigned, imported : set of str
        What the cell sets.
    needed : set of str
        What it reads before it sets it, and what its functions read whenever they are called.
    """

    def __init__(self, code: str) -> None:
        self.assigned: set[str] = set()
        self.imported: set[str] = set()
        self.needed: set[str] = set()
        self.visit(ast.parse(code))

    def visit(self, node: ast.AST) -> None:
        """Record the names in one piece of code."""
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                self.needed |= {name} - self.assigned
            case ast.Name(id=name):
                self.assigned.add(name)
            case ast.alias(name=name, asname=alias):
                self.imported.add(alias or name.partition(".")[0])
            case ast.ExceptHandler(name=str(name)):
                self.assigned.add(name)
                self.generic_visit(node)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                self.needed |= _free_names(node)
                self.assigned.add(name)
            case (
                ast.Lambda() | ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp()
            ):
                self.needed |= _free_names(node) - self.assigned
            case ast.AugAssign(target=ast.Name(id=name)):
                self.needed |= {name} - self.assigned
                self.generic_visit(node)
            case ast.Assign(value=first) | ast.NamedExpr(value=first) | ast.For(iter=first):
                self.visit(first)  # it runs before the targets that stand to its left
                self.generic_visit(node)
            case _:
                self.generic_visit(node)
