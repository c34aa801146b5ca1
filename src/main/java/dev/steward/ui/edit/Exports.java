package dev.steward.ui.edit;

import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.exchange.StateExport;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.States;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ScreenContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Saves states to files that Meltano takes. */
public final class Exports {
    private final ScreenContext context;

    public Exports(ScreenContext context) {
        this.context = context;
    }

    /** For {@code meltano state import}. With no IDs, all states. */
    public void export(List<String> ids) {
        save(Messages.of("exports.exportStates"), "states.json", (file, job) -> {
            States states = context.connection().states(job);
            StateExport export =
                    StateExport.of(ids.isEmpty() ? states.readMatching(id -> true) : states.read(Set.copyOf(ids)));
            write(file, export.json());
            return Messages.of(
                    "exports.savedToForMeltano",
                    Messages.count("noun.state", export.requireComplete().states()),
                    file);
        });
    }

    /** For {@code meltano state set}. */
    public void saveEffective(State state) {
        save(Messages.of("exports.saveState"), "state.json", (file, job) -> {
            write(file, JsonWriter.indented(state.effective()));
            return Messages.of("exports.savedToForMeltanoState", file);
        });
    }

    private void save(String title, String name, BiFunction<Path, Job, String> work) {
        context.dialogs()
                .chooseFileToSave(title, name)
                .ifPresent(file -> context.jobs()
                        .start(
                                title,
                                job -> work.apply(file, job),
                                Function.identity(),
                                outcome -> {},
                                context.showing(Messages.of("exports.notEverythingWasSaved"))));
    }

    private static void write(Path file, String json) {
        LocalFiles.write(file, Content.of(json + "\n"));
    }
}
