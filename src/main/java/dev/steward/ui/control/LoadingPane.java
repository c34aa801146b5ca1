package dev.steward.ui.control;

import static java.util.Objects.requireNonNull;

import dev.steward.job.Progress;
import dev.steward.text.Words;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import java.util.Optional;
import java.util.function.Supplier;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.PauseTransition;
import javafx.animation.Timeline;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.ProgressIndicator;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.util.Duration;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Shows its one child once a value has been read; until then a spinner, a failure, or the idle state. */
public final class LoadingPane extends StackPane {
    private static final Duration SPINNER_DELAY = Duration.millis(200);

    private final HBox remedies = new HBox(8);
    private @Nullable Node idle;
    private Supplier<RemedyOffers> offers = () -> RemedyOffers.NONE;

    public LoadingPane() {
        setMinSize(0, 0);
    }

    /** What shows while nothing has been asked for. */
    public @Nullable Node getIdle() {
        return idle;
    }

    public void setIdle(Node idle) {
        this.idle = idle;
    }

    /** A button beside "Try again", for failures that the user can mend elsewhere. Set it before following. */
    public void offer(Button remedy) {
        remedies.getChildren().add(remedy);
    }

    /** Says which choices of a failure get a button. Call it before {@link #follow}. */
    public void offer(Supplier<RemedyOffers> choices) {
        offers = choices;
    }

    /** The child joins the scene with the first value, and a frame after this pane, so that a page is styled a piece at a time. */
    public void follow(Loadable<?> source) {
        BooleanBinding ready = source.loaded();
        BooleanBinding failed = source.failureProperty().isNotNull();
        Node content = getChildren().remove(0);
        content.visibleProperty().bind(ready);
        Observe.onceDrawn(this, ready, () -> getChildren().add(0, content));
        spinWhile(source.loadingProperty().and(ready.not()).and(failed.not()), source);
        Visibility.onceNeeded(this, failed, () -> failure(source));
        if (idle != null) {
            Visibility.onceNeeded(
                    this, ready.or(failed).or(source.loadingProperty()).not(), () -> requireNonNull(idle));
        }
    }

    /** A read that ends soon gets no spinner, which would only flash and cost a frame's worth of styling. */
    private void spinWhile(BooleanBinding waiting, Loadable<?> source) {
        var late = new SimpleBooleanProperty();
        var delay = new PauseTransition(SPINNER_DELAY);
        delay.setOnFinished(event -> late.set(true));
        Observe.forLifeOf(this, waiting, waits -> {
            late.set(false);
            delay.stop();
            if (waits) {
                delay.play();
            }
        });
        Visibility.onceNeeded(this, late, () -> spinner(source));
    }

    private static Node spinner(Loadable<?> source) {
        var indicator = new ProgressIndicator();
        indicator.setMaxSize(28, 28);
        var label = Controls.styled(new Label(Messages.of("loadingPane.loading")), "muted");
        var bar = new ProgressBar();
        bar.setPrefWidth(280);
        Visibility.when(bar, false);
        var spinner = Controls.styled(new VBox(indicator, bar, label), "empty-state");
        var polling = new Timeline();
        polling.getKeyFrames().add(new KeyFrame(SPINNER_DELAY, tick -> {
            // Only a read of many bytes, such as that of a compressed tar, has a length that is worth showing.
            Optional<Progress> known =
                    source.progress().filter(now -> now.unit() == Progress.Unit.BYTES && now.total() > 0);
            Visibility.when(bar, known.isPresent());
            known.ifPresent(now -> bar.setProgress(now.fraction().orElse(0)));
            label.setText(known.map(now -> Words.listed(now.activity(), now.figures()))
                    .orElse(Messages.of("loadingPane.loading")));
            if (!spinner.isVisible() || spinner.getScene() == null) {
                polling.stop();
            }
        }));
        polling.setCycleCount(Animation.INDEFINITE);
        Observe.forLifeOf(spinner, spinner.visibleProperty(), visible -> polling.play());
        return spinner;
    }

    private Node failure(Loadable<?> source) {
        var pane = new FailurePane();
        pane.offer(offers);
        pane.failureProperty().bind(source.failureProperty());
        pane.setMaxWidth(680);
        var retry = new Button(Messages.of("loadingPane.tryAgain"), new Icon(Feather.REFRESH_CW));
        retry.setOnAction(event -> source.retry());
        remedies.getChildren().add(retry);
        remedies.setAlignment(Pos.CENTER);
        return Controls.styled(new VBox(pane, remedies), "failed-state");
    }
}
