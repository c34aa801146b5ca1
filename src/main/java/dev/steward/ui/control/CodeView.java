package dev.steward.ui.control;

import static java.util.Objects.requireNonNullElse;

import dev.steward.sql.Secrets;
import dev.steward.ui.model.Messages;
import javafx.beans.NamedArg;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.IntegerBinding;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.fxmisc.flowless.VirtualizedScrollPane;
import org.fxmisc.richtext.CodeArea;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Highlighted text that can be selected and copied. A long one is shown in parts, and SQL without its credentials until asked. */
public final class CodeView extends VBox {
    /** Laying out more than this at once would hold up the JavaFX thread. */
    private static final int PART_LENGTH = 20_000;

    private static final int LONGEST_LINE = 2_000;

    private final StringProperty text = new SimpleStringProperty("");
    private final IntegerProperty part = new SimpleIntegerProperty();
    private final ToggleButton reveal = new ToggleButton(Messages.of("code.showSecrets"), new Icon(Feather.EYE));
    private final Syntax syntax;

    /** Made with the first text, because it is costly and many views stay empty. */
    private @Nullable CodeArea area;

    public CodeView(@NamedArg("syntax") Syntax syntax) {
        this.syntax = syntax;
        getStyleClass().add("code-view");
        text.addListener((property, old, current) -> {
            reveal.setSelected(false);
            showPart(0);
        });
        reveal.getStyleClass().add("small");
        reveal.setOnAction(event -> showPart(part.get()));
        Visibility.onceNeeded(this, text.length().greaterThan(PART_LENGTH), this::pager);
    }

    public StringProperty textProperty() {
        return text;
    }

    /** What can be read on the screen. */
    public String shownText() {
        return area == null ? "" : area.getText();
    }

    private CodeArea addArea() {
        var added = new CodeArea();
        added.setEditable(false);
        // Wrapping would blur the nesting that the indent shows.
        added.setWrapText(syntax != Syntax.JSON);
        Button copy = Controls.button(Messages.of("common.copy"), () -> Controls.copyToClipboard(whole()));
        copy.setGraphic(new Icon(Feather.COPY));
        var tools = new HBox(8, reveal, Controls.styled(copy, "small", "copy"));
        tools.setAlignment(Pos.CENTER_RIGHT);
        tools.setMaxSize(USE_PREF_SIZE, USE_PREF_SIZE);
        StackPane.setAlignment(tools, Pos.BOTTOM_RIGHT);
        StackPane.setMargin(tools, new Insets(8, 16, 16, 8));
        var page = new StackPane(new VirtualizedScrollPane<>(added), tools);
        setVgrow(page, Priority.ALWAYS);
        getChildren().add(0, page);
        return added;
    }

    private Node pager() {
        IntegerBinding last =
                Bindings.createIntegerBinding(() -> Math.max(0, whole().length() - 1) / PART_LENGTH, text);
        var place = Controls.styled(new Label(), "muted");
        place.textProperty()
                .bind(Bindings.createStringBinding(
                        () -> Messages.of("code.partOf", part.get() + 1, last.get() + 1), part, last));
        return Controls.styled(
                new HBox(
                        pageButton(Messages.of("code.previous"), -1, part.isEqualTo(0)),
                        pageButton(Messages.of("code.next"), 1, part.isEqualTo(last)),
                        place),
                "row",
                "pager");
    }

    private Button pageButton(String title, int step, BooleanBinding atEnd) {
        Button button = Controls.styled(Controls.button(title, () -> showPart(part.get() + step)), "small");
        button.disableProperty().bind(atEnd);
        return button;
    }

    private void showPart(int index) {
        if (area == null) {
            if (whole().isEmpty()) {
                return;
            }
            area = addArea();
        }
        part.set(index);
        String plain = whole().substring(startOf(index), startOf(index + 1));
        String masked = syntax == Syntax.SQL ? Secrets.masked(plain) : plain;
        Visibility.when(reveal, !masked.equals(plain));
        String shown = (reveal.isSelected() ? plain : masked)
                .replace("\r", "")
                .replaceAll("(?m)(?:^|\\G).{" + LONGEST_LINE + "}(?=.)", "$0\n");
        area.replaceText(shown);
        area.setStyleSpans(0, syntax.highlight(shown));
        area.getUndoManager().forgetHistory();
        area.moveTo(0);
        area.showParagraphAtTop(0);
    }

    /** At the start of a statement, because its secrets are known by what precedes them. Only a long statement without secrets is split, at the start of a line if one is near. */
    private int startOf(int index) {
        String whole = whole();
        int exact = index * PART_LENGTH;
        if (index == 0 || exact >= whole.length()) {
            return Math.min(exact, whole.length());
        }
        int statementEnd = whole.substring(exact - PART_LENGTH / 2, exact).lastIndexOf(";\n");
        if (statementEnd >= 0) {
            return exact - PART_LENGTH / 2 + statementEnd + 2;
        }
        int nextEnd = whole.indexOf(";\n", exact - 1);
        int next = nextEnd < 0 ? whole.length() : nextEnd + 2;
        String statement = whole.substring(whole.lastIndexOf(";\n", exact - 2) + 1, next);
        if (syntax == Syntax.SQL && !Secrets.masked(statement).equals(statement)) {
            return next;
        }
        int lineEnd = whole.substring(exact - LONGEST_LINE, exact).lastIndexOf('\n');
        return lineEnd < 0 ? exact : exact - LONGEST_LINE + lineEnd + 1;
    }

    private String whole() {
        return requireNonNullElse(text.get(), "");
    }
}
