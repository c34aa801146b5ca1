package dev.steward.ui.control;

import dev.steward.ui.model.Messages;
import javafx.beans.property.StringProperty;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.StackPane;
import org.fxmisc.flowless.VirtualizedScrollPane;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.LineNumberFactory;
import org.fxmisc.richtext.model.TwoDimensional;

/** Highlighted JSON that can be changed, with line numbers. */
public final class JsonEditor extends StackPane {
    private final CodeArea area = new CodeArea();

    public JsonEditor() {
        area.setParagraphGraphicFactory(LineNumberFactory.get(area));

        area.setAccessibleText(Messages.of("jsonEditor.stateAsJson"));
        area.plainTextChanges().subscribe(change -> highlight(change.getPosition(), change.getInsertionEnd()));
        area.addEventFilter(KeyEvent.KEY_PRESSED, this::onKey);
        getChildren().add(new VirtualizedScrollPane<>(area));
        getStyleClass().addAll("code-view", "editor");
    }

    /** Keeps the editor and the property equal, whichever changes. */
    public void edit(StringProperty text) {
        Observe.forLifeOf(this, text, current -> {
            if (!current.equals(area.getText())) {
                area.replaceText(current);
                area.moveTo(0);
                area.showParagraphAtTop(0);
            }
        });

        area.textProperty().addListener((property, old, current) -> text.set(current));
    }

    /** Takes the focus, and clears the undo history. */
    public void begin() {
        area.getUndoManager().forgetHistory();
        Focus.give(area);
    }

    /** No JSON token spans lines, so only the changed lines are highlighted again. */
    private void highlight(int from, int to) {
        int first = area.offsetToPosition(from, TwoDimensional.Bias.Forward).getMajor();
        int last = area.offsetToPosition(to, TwoDimensional.Bias.Forward).getMajor();
        area.setStyleSpans(
                first, 0, Syntax.JSON.highlight(area.getText(first, 0, last, area.getParagraphLength(last))));
    }

    /** A new line keeps its indent, and Tab leaves the editor as it leaves any other control. */
    private void onKey(KeyEvent key) {
        if (key.getCode() == KeyCode.ENTER && !key.isShortcutDown()) {
            String line = area.getText(area.getCurrentParagraph());
            area.replaceSelection(
                    "\n" + line.substring(0, line.length() - line.stripLeading().length()));
            key.consume();
        } else if (key.getCode() == KeyCode.TAB) {
            key.consume();
            fireEvent(key.copyFor(this, this));
        }
    }
}
