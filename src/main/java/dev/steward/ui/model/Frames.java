package dev.steward.ui.model;

import javafx.animation.AnimationTimer;
import javafx.application.Platform;

/** Spreads work over the window's frames, so that the window can answer the user in between. */
public final class Frames {
    private Frames() {}

    /** Runs the action on the JavaFX thread, once what has been changed so far is styled and laid out. */
    public static void afterNext(Runnable action) {
        new AnimationTimer() {
            @Override
            public void handle(long now) {
                stop();
                Platform.runLater(action);
            }
        }.start();
    }
}
