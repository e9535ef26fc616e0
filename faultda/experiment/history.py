"""How the plans of several runs, or of several stores, add up to the plan of one table."""

from collections.abc import Container, Sequence

from faultda.experiment.stored_plan import Plan, PlannedTask, TrialKey, Variant

#: Config keys that choose what is computed on the windows, and not the windows.
_NOT_OF_THE_DESIGN = ("methods", "preprocess", "tasks", "trials", "vary", "metric")


def current_plan(plans: Sequence[Plan], stored: Container[TrialKey]) -> Plan:
    """The latest plan, with every earlier row, task and trial that belongs to the same draws."""
    *earlier, latest = plans
    view = latest.model_copy(deep=True)
    # In format 1, each plan holds its whole table.
    for plan in reversed(earlier if latest.format > 1 else []):
        join(view, _without_deletions(plan.model_copy(deep=True), latest))
    for variant in view.variants:
        own = _twin(latest, variant)
        planned = own.rows if own else []
        meant = own.configured_rows if own else {}
        variant.rows = [
            row
            for row in variant.rows
            if meant.get(row.name) == row.meaning
            or any(row.name == other.name for other in planned)
            # Not what failed outright, nor what has only been renamed.
            or (
                any(key in stored for key in variant.trial_keys([row]))
                and row.meaning not in meant.values()
            )
        ]
    view.variants = [variant for variant in view.variants if variant.rows] or view.variants
    return view


def _without_deletions(plan: Plan, latest: Plan) -> Plan:
    """What the user has since taken out of the same config file is no longer meant."""
    if not plan.config_file or plan.config_file != latest.config_file:
        return plan
    plan.variants = [variant for variant in plan.variants if _twin(latest, variant)]
    for variant in plan.variants:
        now = _twin(latest, variant) or variant
        deleted = set(variant.configured_tasks) - set(now.configured_tasks)
        variant.tasks = [task for task in variant.tasks if task.name not in deleted]
        variant.rows = [r for r in variant.rows if r.from_python or r.name in now.configured_rows]
    return plan


def is_same_experiment(plan: Plan, other: Plan) -> bool:
    """Whether they draw the same windows for any task that both could run."""
    same_files = all(other.files.get(file, own) == own for file, own in plan.files.items())
    return same_files and all(
        _belongs(plan, other, variant)
        and all(_agrees(plan, other, variant, task) for task in variant.tasks)
        for variant in other.variants
    )


def join(plan: Plan, other: Plan, suffix: str = "") -> None:
    """Add to `plan` what `other` has on the same draws.

    A row of `other` whose name `plan` uses for something else is left out, unless it gets `suffix`.
    """
    for variant in [v for v in other.variants if _belongs(plan, other, v)]:
        tasks = [task for task in variant.tasks if _agrees(plan, other, variant, task)]
        if (twin := _twin(plan, variant)) is None:
            plan.variants.append(twin := variant.model_copy(update={"tasks": [], "rows": []}))
        names = {task.name for task in twin.tasks}
        if added := [task for task in tasks if task.name not in names]:
            twin.tasks, twin.domains = (
                added + twin.tasks,
                twin.domains | variant.domains | twin.domains,
            )
            plan.credits = list(dict.fromkeys(plan.credits + other.credits))
            plan.files = other.files | plan.files
        for row in reversed(variant.rows):
            held = {own.name: own for own in twin.rows}
            if suffix and row.name in held and held[row.name].meaning != row.meaning:
                row = row.model_copy(update={"name": row.name + suffix})
            if row.name not in held:
                twin.rows.insert(0, row)
            elif held[row.name].meaning == row.meaning and tasks:
                held[row.name].trials = max(held[row.name].trials, row.trials)
        task_order, row_order = _places(twin.configured_tasks), _places([*twin.configured_rows])
        twin.tasks.sort(key=lambda task: task_order.get(task.name, len(task_order)))
        twin.rows.sort(key=lambda row: row_order.get(row.name, len(row_order)))


def _places(names: Sequence[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}


def _twin(plan: Plan, variant: Variant) -> Variant | None:
    return next((own for own in plan.variants if own.varied == variant.varied), None)


def _belongs(plan: Plan, other: Plan, variant: Variant) -> bool:
    if twin := _twin(plan, variant):
        return twin.design == variant.design
    rest, others = (
        {key: value for key, value in p.config.items() if key not in _NOT_OF_THE_DESIGN}
        for p in (plan, other)
    )
    return [*variant.varied] == [*plan.variants[0].varied] and rest == others


def _agrees(plan: Plan, other: Plan, variant: Variant, task: PlannedTask) -> bool:
    """Whether a task of `other` means in `plan` what it meant there."""
    twin = _twin(plan, variant) or variant
    if any(own.name == task.name and own.draw != task.draw for own in twin.tasks):
        return False
    domains = {name: variant.domains[name] for name in (*task.sources, task.target)}
    files = {file: other.files.get(file) for domain in domains.values() for file in domain.files}
    return all(
        twin.domains.get(name, domain) == domain for name, domain in domains.items()
    ) and all(plan.files.get(file, content) == content for file, content in files.items())
