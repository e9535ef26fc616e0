"""How the plans of several runs, or of several stores, add up to the plan of one table."""

from collections.abc import Iterable, Mapping, Sequence

from faultda.experiment.stored_plan import Plan, PlannedRow, PlannedTask, TrialKey, Variant

#: Config keys that choose what is computed on the windows, and not the windows.
_NOT_OF_THE_DESIGN = ("methods", "preprocess", "tasks", "trials", "vary", "metric")


def current_plan(plans: Sequence[Plan], stored: Mapping[TrialKey, object]) -> Plan:
    """The latest plan, with every earlier row, task and trial that belongs to the same draws."""
    # In format 1 each plan holds its whole table, so only the last of them counts.
    first = max((place for place, plan in enumerate(plans) if plan.format == 1), default=0)
    *earlier, view = (_spelled_out(plan) for plan in plans[first:])
    for plan in reversed(earlier):
        join(view, _without_deletions(plan, plans[-1]))
    found = view.among(stored) if earlier else {}
    for variant in view.variants:
        own = _twin(plans[-1], variant)
        planned = {row.name for row in own.rows} if own else set()
        meant = own.configured_rows if own else {}
        variant.rows = [
            row
            for row in variant.rows
            if row.name in planned
            or meant.get(row.name) == row.meaning
            # Not what failed outright, nor what has only been renamed.
            or (found.keys() & variant.trial_keys([row]) and row.meaning not in meant.values())
        ]
    view.variants = [variant for variant in view.variants if variant.rows] or view.variants
    return view


def _spelled_out(plan: Plan) -> Plan:
    plan = plan.model_copy(deep=True)
    for variant in plan.variants:
        for row in variant.rows:
            row.asked = {task.name: row.trials for task in variant.tasks}
    return plan


def _without_deletions(plan: Plan, latest: Plan) -> Plan:
    """What the user has since taken out of the same config file is no longer meant."""
    if not latest.config_file or (plan.format > 1 and plan.config_file != latest.config_file):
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
    return _same_files(plan, other, other.files) and all(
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
        held = {task.name: task for task in twin.tasks}
        for task in reversed(tasks):
            if task.name not in held:
                twin.tasks.insert(0, task)
            elif task.draw != held[task.name].draw:
                held[task.name].other_draw = task.draw
        if len(twin.tasks) > len(held):
            twin.domains |= {k: v for k, v in variant.domains.items() if k not in twin.domains}
            plan.credits = list(dict.fromkeys(plan.credits + other.credits))
            plan.files = other.files | plan.files
        for row in reversed(variant.rows):
            row.asked = {
                task.name: row.asked[task.name] for task in tasks if task.name in row.asked
            }
            _add_row(twin, row, suffix)
        task_order, row_order = _places(twin.configured_tasks), _places([*twin.configured_rows])
        twin.tasks.sort(key=lambda task: task_order.get(task.name, len(task_order)))
        twin.rows.sort(key=lambda row: row_order.get(row.name, len(row_order)))


def _add_row(variant: Variant, row: PlannedRow, suffix: str) -> None:
    held = {own.name: own for own in variant.rows}
    if suffix and row.name in held and held[row.name].meaning != row.meaning:
        row.name += suffix
    if (own := held.get(row.name)) is None:
        variant.rows.insert(0, row)
    elif own.meaning == row.meaning:
        own.asked |= {task: max(count, own.asked.get(task, 0)) for task, count in row.asked.items()}
        own.trials = min(own.asked.values(), default=own.trials)


def _places(names: Sequence[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}


def _twin(plan: Plan, variant: Variant) -> Variant | None:
    return next((own for own in plan.variants if own.varied == variant.varied), None)


def _belongs(plan: Plan, other: Plan, variant: Variant) -> bool:
    if twin := _twin(plan, variant):
        return twin.design == variant.design
    return [*variant.varied] == [*plan.variants[0].varied] and _same_design_keys(plan, other)


def _same_design_keys(plan: Plan, other: Plan) -> bool:
    keys = (plan.config.keys() | other.config.keys()) - {*_NOT_OF_THE_DESIGN}
    return all(plan.config.get(key) == other.config.get(key) for key in keys)


def _same_files(plan: Plan, other: Plan, files: Iterable[str]) -> bool:
    return all(
        plan.files[f] == other.files[f] for f in files if f in plan.files and f in other.files
    )


def _agrees(plan: Plan, other: Plan, variant: Variant, task: PlannedTask) -> bool:
    """Whether a task of `other` means in `plan` what it meant there."""
    # Format 1 mixed the code into its keys, so across formats the configs must tell.
    if (plan.format == 1) != (other.format == 1):
        return _same_design_keys(plan, other) and _same_files(plan, other, other.files)
    twin = _twin(plan, variant) or variant
    if any(own.name == task.name and own.draw != task.draw for own in twin.tasks):
        return False
    domains = {name: variant.domains[name] for name in (*task.sources, task.target)}
    return all(
        twin.domains.get(name, domain) == domain and _same_files(plan, other, domain.files)
        for name, domain in domains.items()
    )
