package dev.steward.ui.restore;

import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.journal.Plan;
import dev.steward.restore.compare.Comparison;
import dev.steward.ui.command.BackupSource;
import dev.steward.ui.command.Command;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.plan.ContentViewModel;
import dev.steward.ui.screen.ConnectedDialog;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** A backup against the server, or against another backup. */
public final class ComparisonViewModel extends ConnectedDialog {
    private static final String SERVER = Messages.of("comparison.server");

    final String title;
    final List<String> others;
    final ObjectProperty<String> other = new SimpleObjectProperty<>("");
    final Loadable<Plan> differences = untilDismissed(loadable());
    final ContentViewModel content;

    public ComparisonViewModel(
            ScreenContext context,
            Repository repository,
            Supplier<BackupSource> source,
            Backup backup,
            List<String> backups) {
        super(context);
        String name = backup.name();
        title = Messages.of("comparison.compareWithNamed", name);
        others = Stream.concat(Stream.of(SERVER), backups.stream().filter(candidate -> !candidate.equals(name)))
                .toList();
        content = new ContentViewModel(context, differences.valueProperty(), true);
        other.addListener((property, old, chosen) -> differences.load(job -> new Plan("", "", List.of(), List.of())
                .changing(
                        chosen.equals(SERVER)
                                ? Comparison.withServer(backup, context.session(job), job)
                                : Comparison.withBackup(backup, repository.open(chosen, job), job))));
        other.set(SERVER);
        runs(() -> other.get().equals(SERVER)
                ? Command.of("backup diff").from(source.get()).on(context.connection())
                : Command.of("backup diff").from(source.get()).arguments(List.of(other.get())));
    }
}
