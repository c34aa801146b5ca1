package dev.steward.ui.control;

import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.Pane;
import javafx.scene.layout.VBox;

/** An input under its caption. */
public final class Field extends VBox {
    private final Label caption = Controls.styled(new Label(), "caption");

    public Field() {
        getChildren().add(caption);
        getStyleClass().add("field");
        sceneProperty()
                .addListener(changed -> caption.setLabelFor(getChildren().stream()
                        .skip(1)
                        .flatMap(Field::inputsIn)
                        .findFirst()
                        .orElse(null)));
    }

    public String getCaption() {
        return caption.getText();
    }

    public void setCaption(String text) {
        caption.setText(text);
    }

    private static Stream<Node> inputsIn(Node node) {
        return node instanceof Pane pane ? pane.getChildren().stream().flatMap(Field::inputsIn) : Stream.of(node);
    }
}
