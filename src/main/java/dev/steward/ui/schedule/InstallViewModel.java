package dev.steward.ui.schedule;

import static java.util.stream.Collectors.joining;

import dev.steward.job.Work;
import dev.steward.protect.schedule.InstallPlan;
import dev.steward.protect.schedule.Installation;
import dev.steward.protect.schedule.Installer;
import dev.steward.ui.command.Command;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ConnectedDialog;
import dev.steward.ui.screen.ScreenContext;
import java.util.function.Supplier;
import javafx.beans.value.ObservableValue;

/** Tries each schedule as the system's scheduler would run it, and installs or removes Steward's entry there. */
public final class InstallViewModel extends ConnectedDialog {
    /** How things stand, and what installing would do. */
    public record Review(Installation installation, InstallPlan plan) {}

    final Loadable<Review> review = untilDismissed(loadable());

    private final Supplier<Installer> installer;
    private final Runnable afterwards;

    InstallViewModel(ScreenContext context, Supplier<Installer> installer, Runnable afterwards) {
        super(context);
        this.installer = installer;
        this.afterwards = afterwards;
        runs(() -> Command.of("schedule install")
                .flag(
                        "--force",
                        review.get().flatMap(shown -> shown.plan().refusal()).isPresent()));
        review.load(job ->
                new Review(installer.get().installation(), installer.get().plan("", job)));
    }

    @Override
    public ObservableValue<Boolean> commandReady() {
        return review.loaded();
    }

    /** The findings name files that the user may want to paste. */
    public void copy() {
        review.get()
                .ifPresent(shown -> context.dialogs()
                        .copy(shown.plan().checks().stream()
                                .map(check -> check.note().text())
                                .collect(joining("\n"))));
    }

    /** Where a secret is missing, the button says that it installs anyway. */
    public void install() {
        review.get()
                .ifPresent(shown -> change(
                        Messages.of("install.installing"),
                        job -> installer.get().install(shown.plan(), true).inWords()));
    }

    public void uninstall() {
        change(Messages.of("install.uninstalling"), job -> {
            installer.get().uninstall();
            return installer.get().installation().inWords();
        });
    }

    private void change(String title, Work<String> work) {
        close();
        jobs.start(
                title,
                work,
                outcome -> outcome,
                outcome -> afterwards.run(),
                context.showing(Messages.of("install.failed"), afterwards));
    }
}
