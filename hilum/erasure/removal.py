"""Work out what a removal takes and, unless it is a dry run, commit it and carry it out."""

from hilum.erasure.copies import datasets_with, images_of, models_with
from hilum.erasure.log_entries import LogEditor
from hilum.erasure.mentions import IdFinder, own_files_mentioning, reports_mentioning
from hilum.erasure.plan import Plan
from hilum.erasure.selection import RemovalRequest, select
from hilum.erasure.steps import carry_out
from hilum.erasure.summary import RemovalSummary
from hilum.erasure.terms import own_words
from hilum.progress import Progress
from hilum.workspace import Storage
from hilum.workspace.batches import read_stored_reports
from hilum.workspace.folder import new_id
from hilum.workspace.index import check_graph
from hilum.workspace.log import logs_in


def remove_reports(
    storage: Storage, request: RemovalRequest, *, dry_run: bool, on_progress: Progress
) -> RemovalSummary:
    folder = storage.folder
    with folder.locked() as state:
        folder.check_inventory()
        check_graph(folder.settings().graph, state)
        selection = select(folder, read_stored_reports(folder, state.batches), request)
        words = own_words(storage, selection)
        datasets = datasets_with(folder, selection)
        own_datasets = [dataset for dataset in datasets if dataset.parent == folder.datasets]
        exports = [dataset for dataset in datasets if dataset not in own_datasets]
        models = models_with(storage, state, selection)
        plan = Plan(
            id=new_id(),
            who=request.who,
            report_ids=selection.report_ids,
            patients=selection.patients,
            barred_patients=request.patients,
            placeholders=words.placeholders,
            datasets=[dataset.name for dataset in own_datasets],
            counts={"report_count": len(selection.going), "patient_count": len(selection.patients)},
            still_held_by=[str(path) for path in (*exports, *models)],
        )
        editor = LogEditor(plan)
        edits = [edit for log in logs_in(folder.data) for edit in editor.edits(log.entries()).values()]
        ids = IdFinder([*plan.report_ids, *plan.patients])
        summary = RemovalSummary(
            reports=selection.going["report_id"].tolist(),
            patients=selection.patients,
            log_entries=edits.count(None),
            words=list(words.placeholders),
            deleted_datasets=[dataset for dataset in own_datasets if dataset.exists()],
            exports=exports,
            models=models,
            images=images_of(storage, selection),
            terms=words.terms,
            look_alikes=selection.look_alikes,
            other_texts=selection.other_texts,
            mentioned_in_reports=reports_mentioning(ids, selection.staying),
            mentioned_in_files=own_files_mentioning(ids, folder),
        )
        if not dry_run:
            del selection  # the graph needs the memory
            plan.write(folder.unfinished_removal)
            carry_out(folder, plan, on_progress)
        return summary
