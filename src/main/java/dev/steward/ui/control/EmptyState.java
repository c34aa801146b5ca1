package dev.steward.ui.control;

import javafx.beans.NamedArg;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** Says why there is nothing to see, and what would change that. */
public final class EmptyState extends VBox {
    public EmptyState(@NamedArg("icon") String icon, @NamedArg("title") String title) {
        this(icon, title, "");
    }

    public EmptyState(@NamedArg("icon") String icon, @NamedArg("title") String title, @NamedArg("text") String text) {
        var heading = Controls.styled(new Label(title), "heading");
        var explanation = Controls.styled(new Paragraph(text), "muted");
        explanation.setMaxWidth(400);
        Visibility.when(explanation, !text.isEmpty());
        var shape = new Icon();
        shape.setIconLiteral(icon);
        getChildren().addAll(shape, heading, explanation);
        getStyleClass().add("empty-state");
    }
}
