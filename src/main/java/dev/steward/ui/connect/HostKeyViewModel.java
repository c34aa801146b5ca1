package dev.steward.ui.connect;

import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.profile.UnknownHostKey;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.model.Messages;
import java.util.function.Consumer;

/** Asks whether an SSH server that is met for the first time is the right one. */
public final class HostKeyViewModel extends DialogModel {
    final UnknownHostKey key;

    private final JobRunner jobs;
    private final Runnable onTrusted;
    private final Consumer<Failure> onFailure;

    public HostKeyViewModel(JobRunner jobs, UnknownHostKey key, Runnable onTrusted, Consumer<Failure> onFailure) {
        this.jobs = jobs;
        this.key = key;
        this.onTrusted = onTrusted;
        this.onFailure = onFailure;
    }

    public void trust() {
        close();
        jobs.run(job -> key.trust(), onTrusted, onFailure);
    }

    @Override
    public void dismiss() {
        close();
        onFailure.accept(new Refusal(
                Messages.of("hostKey.sshServerIsNot", key.address()), Messages.of("hostKey.askItsAdministratorFor")));
    }
}
