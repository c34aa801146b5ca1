package dev.steward.ui.connect;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.profile.UnknownHostKey;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.workbench.ConnectionTest;
import dev.steward.workbench.Destination;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.application.Platform;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** "Test connection", with each step shown as it ends. */
public final class ConnectionTestViewModel extends DialogModel {
    private static final ConnectionTest.Report NOTHING =
            new ConnectionTest.Report(List.of(), null, null, false, Map.of());

    private final ConnectContext context;
    private final Destination.Remote remote;
    private final RemedyOffers ofForm;

    private final ObjectProperty<ConnectionTest.Report> report = new SimpleObjectProperty<>(NOTHING);
    private final ObjectProperty<@Nullable Job> running = new SimpleObjectProperty<>();

    ConnectionTestViewModel(ConnectContext context, Destination.Remote remote, RemedyOffers ofForm) {
        this.context = context;
        this.remote = remote;
        this.ofForm = ofForm;
        run();
    }

    public String subject() {
        return remote.summary();
    }

    public List<ConnectionTest.Step> steps() {
        return ConnectionTest.Step.of(remote.settings());
    }

    /** What a step says until it ends. */
    public String whileRunning(ConnectionTest.Step step) {
        return step == ConnectionTest.Step.LOGIN && remote.settings().isCloud()
                ? Messages.of("connectionTest.waitingIdleCloudService")
                : Messages.of("connectionTest.testing");
    }

    public ObservableValue<ConnectionTest.Report> report() {
        return report;
    }

    public RemedyOffers offers() {
        return ofForm.after(this::close);
    }

    public BooleanExpression isRunning() {
        return running.isNotNull();
    }

    public void run() {
        report.set(NOTHING);
        running.set(context.jobs()
                .read(
                        job -> context.connections()
                                .test(
                                        remote,
                                        context.access(),
                                        sofar -> Platform.runLater(() -> report.set(sofar)),
                                        job),
                        this::finish,
                        this::fail));
    }

    @Override
    public void dismiss() {
        Optional.ofNullable(running.get()).ifPresent(Job::cancel);
        close();
    }

    private void finish(ConnectionTest.Report result) {
        if (result.failure() instanceof UnknownHostKey key && !closedProperty().get()) {
            context.dialogs().open(new HostKeyViewModel(context.jobs(), key, this::run, this::fail));
        } else {
            running.set(null);
            report.set(result);
        }
    }

    private void fail(Failure failure) {
        running.set(null);
        report.set(new ConnectionTest.Report(report.get().checks(), failure, null, false, Map.of()));
    }
}
