package dev.steward.ui.restore;

import dev.steward.archive.Backup;
import dev.steward.repair.Suggestion;
import dev.steward.repair.Suggestions;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.workbench.Feature;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The gentlest way for the one table that is ticked in the wizard. */
public final class SuggestionViewModel extends ConnectedModel {
    /** A suggestion with its button. The denial says why the user's grants do not allow it, and is usually empty. */
    public record Offer(String reason, String label, String denial, Runnable action) {}

    private final RestoreWizard wizard;
    private final Backup backup;
    private final Runnable afterwards;
    private final Runnable closeWizard;
    private final Loadable<Optional<Suggestion>> suggestion = loadable();

    SuggestionViewModel(
            RestoreWizard wizard,
            Backup backup,
            Map<ObjectId, Presence> presence,
            ObservableValue<Set<ObjectId>> ticked,
            Runnable afterwards,
            Runnable closeWizard) {
        super(wizard.context());
        this.wizard = wizard;
        this.backup = backup;
        this.afterwards = afterwards;
        this.closeWizard = closeWizard;
        ticked.addListener((property, old, ids) -> {
            List<ObjectId> tables =
                    ids.stream().filter(ObjectId::isTable).limit(2).toList();
            Presence known = tables.size() == 1 ? presence.get(tables.get(0)) : null;
            if (known == null) {
                suggestion.clear();
            } else {
                suggestion.load(job ->
                        Suggestions.of(backup, tables.get(0).table(), known, wizard.scratch(), context.session(job)));
            }
        });
    }

    /** Null while there is none. */
    public ObservableValue<@Nullable Offer> offer() {
        return suggestion.map(found -> found.map(this::offerOf).orElse(null));
    }

    private Offer offerOf(Suggestion way) {
        if (way instanceof Suggestion.UndropTable undrop) {
            return new Offer(
                    way.reason(),
                    Messages.of("emergencies.undrop"),
                    denial(Feature.UNDROP),
                    () -> wizard.reviews()
                            .undrop()
                            .table(undrop.table(), afterwards)
                            .afterSuccess(closeWizard));
        }
        if (way instanceof Suggestion.AppendRows append) {
            int partitions = append.request().partitions().size();
            return new Offer(
                    way.reason(),
                    partitions == 0
                            ? Messages.of("restore.appendRows")
                            : Messages.of("restore.restorePartitions", Messages.count("noun.partition", partitions)),
                    denial(Feature.RESTORE),
                    () -> review(append.request()));
        }
        if (way instanceof Suggestion.Replace replace) {
            return new Offer(
                    way.reason(),
                    Messages.of("restore.replace"),
                    denial(Feature.REPLACE),
                    () -> review(replace.request()));
        }
        TableName table = ((Suggestion.RepairRows) way).table();
        return new Offer(way.reason(), Messages.of("restore.repair"), "", () -> {
            closeWizard.run();
            wizard.repairing().repair(table, backup, afterwards);
        });
    }

    /** The wizard's form has no part in this request, so a choice of a refusal changes the request itself. */
    private void review(RestoreRequest request) {
        wizard.review(backup, () -> request, request.options(), RowChoice.ALL_SHARDS, afterwards)
                .offer(new RemedyOffers(choice -> request.with(choice.action())
                        .filter(next -> !next.options().equals(request.options()))
                        .map(next -> () -> review(next))))
                .afterSuccess(closeWizard);
    }
}
