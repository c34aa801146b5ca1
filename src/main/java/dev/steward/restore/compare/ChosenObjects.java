package dev.steward.restore.compare;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.table.FoundTable;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The objects of a backup that a request concerns: those that it names, and those that they need. */
public record ChosenObjects(RestoreRequest request, DependencyGraph graph, Session session) {
    public Noted<Set<ObjectId>> find() {
        Backup backup = request.backup();
        var notes = new ArrayList<Note>();
        if (!backup.info().isComplete()) {
            String problem = "Backup " + backup.name() + " is not complete: its state is "
                    + backup.info().state() + ".";
            notes.add(request.options().requireIncompleteAccepted(problem));
        }
        Stream.concat(request.objects().stream(), request.excluded().stream())
                .forEach(id -> RestoreRequest.requireHeld(backup, id));
        backup.fetch(request.objects(), session.job());
        Set<ObjectId> chosen = needed();
        if (!chosen.isEmpty()) {
            notes.add(Note.info(
                    "Also restored, because the chosen objects need it: " + Amounts.some(List.copyOf(chosen)) + "."));
        }
        chosen.addAll(request.objects());
        // What was detached at the backup, and still is, has not been lost.
        List<ObjectId> stillDetached = backup.coverage().detached().stream()
                .map(ObjectId::of)
                .filter(chosen::contains)
                .filter(id -> FoundTable.at(request.renaming().apply(id).table(), session)
                        .filter(found -> !found.attached())
                        .isPresent())
                .toList();
        if (!stillDetached.isEmpty()) {
            notes.add(Note.info(Amounts.some(stillDetached)
                    + " was detached when the backup was made and still is, so it is left alone."));
        }
        stillDetached.forEach(chosen::remove);
        return new Noted<>(chosen, notes);
    }

    private Set<ObjectId> needed() {
        if (request.options().allows(Permission.DEPENDENCIES)) {
            return graph.lackingToWork(request.objects(), this::absentAmong);
        }
        Set<ObjectId> lacking = graph.lacking(request.objects(), this::absentAmong);
        if (!lacking.isEmpty()) {
            throw new Refusal(
                    "The chosen objects need " + Amounts.some(List.copyOf(lacking))
                            + ", which the server does not have.",
                    Remedy.of(
                            "The backup holds what they need, so it can be restored with them.",
                            Action.WITH_DEPENDENCIES));
        }
        return lacking;
    }

    private Set<ObjectId> absentAmong(Set<ObjectId> candidates) {
        Set<ObjectId> present = new LiveSchema(session)
                .definitions(candidates.stream().map(request.renaming()::apply).toList())
                .keySet();
        return candidates.stream()
                .filter(id -> !present.contains(request.renaming().apply(id))
                        && !request.excluded().contains(id))
                .collect(toSet());
    }
}
