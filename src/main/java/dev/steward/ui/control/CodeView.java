package dev.steward.ui.control;

import static java.util.Objects.requireNonNullElse;

import dev.steward.text.Amounts;
import java.util.Map;
import javafx.beans.NamedArg;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.layout.StackPane;
import org.fxmisc.flowless.VirtualizedScrollPane;
import org.fxmisc.richtext.CodeArea;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Highlighted SQL or JSON that can be selected and copied. */
public final class CodeView extends StackPane {
    /** Laying out more than this would hold up the JavaFX thread. */
    private static final int LONGEST_SHOWN = 100_000;

    private final StringProperty text = new SimpleStringProperty("");

    public CodeView(@NamedArg("syntax") Syntax syntax) {
        var area = new CodeArea();
        area.setEditable(false);
        area.setWrapText(true);
        text.addListener((property, old, current) -> {
            String shown = shortened(requireNonNullElse(current, "")).replace("\r", "");
            area.replaceText(shown);
            area.setStyleSpans(0, syntax.highlight(shown));
            area.getUndoManager().forgetHistory();
            area.moveTo(0);
            area.showParagraphAtTop(0);
        });

        var copy = new Button("Copy", new FontIcon(Feather.COPY));
        copy.getStyleClass().addAll("small", "copy");
        copy.setOnAction(event -> Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, text.get())));
        setAlignment(copy, Pos.BOTTOM_RIGHT);
        setMargin(copy, new Insets(8, 16, 8, 8));

        getChildren().addAll(new VirtualizedScrollPane<>(area), copy);
        getStyleClass().add("code-view");
    }

    public StringProperty textProperty() {
        return text;
    }

    private static String shortened(String text) {
        return text.length() <= LONGEST_SHOWN
                ? text
                : text.substring(0, LONGEST_SHOWN) + "\n\n… and "
                        + Amounts.count(text.length() - LONGEST_SHOWN, "more character")
                        + ". Copy takes the whole text.";
    }
}
