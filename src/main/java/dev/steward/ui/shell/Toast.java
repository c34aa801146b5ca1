package dev.steward.ui.shell;

import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Tone;
import dev.steward.ui.jobs.JobItem;
import javafx.animation.PauseTransition;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.layout.StackPane;

/** Says for some seconds that a long job has ended. It never takes a click. */
final class Toast extends StackPane {
    private final PauseTransition stay = new PauseTransition(javafx.util.Duration.seconds(8));

    Toast() {
        getStyleClass().add("toast");
        setMaxSize(420, USE_PREF_SIZE);
        setMouseTransparent(true);
        setVisible(false);
        setAlignment(this, Pos.BOTTOM_RIGHT);
        setMargin(this, new Insets(0, 16, 52, 0));
        stay.setOnFinished(event -> setVisible(false));
    }

    void show(JobItem ended) {
        boolean done = ended.statusProperty().get() == JobItem.Status.DONE;
        getChildren()
                .setAll(new Callout(
                        ended.title() + "\n" + ended.messageProperty().get(), done ? Tone.SUCCESS : Tone.DANGER));
        setVisible(true);
        stay.playFromStart();
    }
}
