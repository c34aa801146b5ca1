package dev.steward.ui.shell;

import static java.util.Objects.requireNonNullElse;

import dev.steward.job.Progress;
import dev.steward.job.Work;
import dev.steward.text.Csv;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.Controls;
import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ScreenContext;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.event.Event;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.input.ContextMenuEvent;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;

/** Gives every list its context menu, and every table Copy and Export. */
final class TableMenus {
    private static final KeyCombination COPY = KeyCombination.valueOf("Shortcut+C");
    private static final KeyCombination MENU = KeyCombination.valueOf("Shift+F10");

    /** Cells are drawn on the JavaFX thread, which must not be held for long. */
    private static final int ROWS_AT_ONCE = 500;

    /** Without it, Excel reads the file in the system's encoding. */
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final JobRunner jobs;
    private final Dialogs dialogs;
    private WeakReference<ContextMenu> shown = new WeakReference<>(null);

    TableMenus(JobRunner jobs, Dialogs dialogs) {
        this.jobs = jobs;
        this.dialogs = dialogs;
    }

    void install(Scene scene) {
        scene.addEventHandler(
                ContextMenuEvent.CONTEXT_MENU_REQUESTED,
                request ->
                        listAround(request).ifPresent(list -> show(list, request.getScreenX(), request.getScreenY())));
        scene.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (COPY.match(key) && key.getTarget() instanceof TableView<?> table) {
                copySelected(table);
            } else if (key.getCode() == KeyCode.CONTEXT_MENU || MENU.match(key)) {
                // Only Windows makes a request of these keys.
                listAround(key).ifPresent(this::showAtSelection);
            }
        });
    }

    private static Optional<Node> listAround(Event event) {
        return Stream.iterate(
                        event.getTarget() instanceof Node target ? target : null, Objects::nonNull, Node::getParent)
                .filter(node -> node instanceof TableView || node instanceof ListView)
                .findFirst();
    }

    private void showAtSelection(Node list) {
        Node row = list.lookupAll(".indexed-cell:selected").stream()
                .filter(Node::isVisible)
                .findFirst()
                .orElse(list);
        Bounds place = row.localToScreen(row.getLayoutBounds());
        show(list, place.getCenterX(), place.getCenterY());
    }

    private void show(Node list, double x, double y) {
        Optional.ofNullable(shown.get()).ifPresent(ContextMenu::hide);
        ContextMenu menu = menuOf(list);
        shown = new WeakReference<>(menu);
        menu.show(list.getScene().getWindow(), x, y);
    }

    private ContextMenu menuOf(Node list) {
        var items = new ArrayList<>(ContextMenus.itemsOf(list));
        if (list instanceof TableView<?> table) {
            if (!items.isEmpty()) {
                items.add(new SeparatorMenuItem());
            }
            items.add(item(
                    Messages.of("tableMenus.copySelectedRows"),
                    table.getSelectionModel().isEmpty(),
                    () -> copySelected(table)));
            items.add(item(
                    Messages.of("tableMenus.copyAllAsCsv"), table.getItems().isEmpty(), () -> copy(all(table))));
            items.add(
                    item(Messages.of("tableMenus.exportAsCsv"), table.getItems().isEmpty(), () -> export(table)));
        }
        return new ContextMenu(items.toArray(MenuItem[]::new));
    }

    /** With tabs, which a spreadsheet pastes into cells. */
    private <T> void copySelected(TableView<T> table) {
        copy(linesOf(table, table.getSelectionModel().getSelectedItems(), '\t'));
    }

    private void copy(Work<String> text) {
        jobs.start(
                Messages.of("tableMenus.copyRows"),
                text,
                copied -> Messages.of("tableMenus.copied"),
                dialogs::copy,
                dialogs.showing(Messages.of("tableMenus.nothingWasCopied")));
    }

    private void export(TableView<?> table) {
        Work<String> text = all(table);
        ScreenContext.saveText(
                jobs,
                dialogs,
                Messages.of("tableMenus.exportAsCsvTitle"),
                requireNonNullElse(table.getAccessibleText(), "table")
                                .toLowerCase(Locale.ROOT)
                                .replaceAll("\\W+", "-") + ".csv",
                job -> BYTE_ORDER_MARK + text.run(job));
    }

    private static <T> Work<String> all(TableView<T> table) {
        String headings =
                Csv.line(table.getColumns().stream().map(TableColumn::getText).toList(), ',');
        Work<String> rows = linesOf(table, table.getItems(), ',');
        return job -> headings + rows.run(job);
    }

    private static <T> Work<String> linesOf(TableView<T> table, List<T> shown, char separator) {
        List<T> rows = List.copyOf(shown);
        List<Function<T, String>> columns =
                table.getColumns().stream().map(Cells::wordsOf).toList();
        return job -> {
            job.begin(Messages.of("tableMenus.readingTable"), rows.size(), Progress.Unit.ITEMS);
            var text = new StringBuilder();
            for (int start = 0; start < rows.size(); start += ROWS_AT_ONCE) {
                job.throwIfCancelled();
                List<T> some = rows.subList(start, Math.min(rows.size(), start + ROWS_AT_ONCE));
                CompletableFuture.supplyAsync(
                                () -> some.stream()
                                        .map(row -> columns.stream()
                                                .map(column -> column.apply(row))
                                                .toList())
                                        .toList(),
                                Platform::runLater)
                        .join()
                        .forEach(values -> text.append(Csv.line(values, separator)));
                job.advance(some.size());
            }
            return text.toString();
        };
    }

    private static MenuItem item(String title, boolean disabled, Runnable action) {
        MenuItem item = Controls.menuItem(title, action);
        item.setDisable(disabled);

        return item;
    }
}
