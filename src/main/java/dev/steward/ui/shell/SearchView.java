package dev.steward.ui.shell;

import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Focus;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.screen.SearchResult;
import java.util.List;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;

final class SearchView extends View<SearchViewModel> {
    @FXML
    private TextField query;

    @FXML
    private ListView<SearchResult> matchList;

    @FXML
    private Label gaps;

    @Override
    protected void bindControls() {
        bindBothWays(query, model.query);
        query.setOnAction(event -> model.accept());
        Focus.onKey(query, KeyCode.UP, () -> move(-1));
        Focus.onKey(query, KeyCode.DOWN, () -> move(1));
        matchList.setCellFactory(list -> {
            ListCell<SearchResult> cell = Cells.inList(SearchView::lineOf);
            cell.setOnMouseClicked(event -> {
                if (!cell.isEmpty()) {
                    model.accept();
                }
            });
            return cell;
        });
        RowBindings.bind(matchList, model.matches);
        Visibility.text(gaps, model.gaps());
    }

    private void move(int step) {
        int next = matchList.getSelectionModel().getSelectedIndex() + step;
        if (next >= 0 && next < matchList.getItems().size()) {
            model.matches.select(List.of(matchList.getItems().get(next)));
        }
    }

    private static Node lineOf(SearchResult match) {
        Ikon icon = switch (match.kind()) {
            case ACTION -> Feather.CHEVRON_RIGHT;
            case TABLE -> Feather.GRID;
            case STATE -> Feather.BOOKMARK;
        };
        var name = Controls.styled(new Label(Cells.printable(match.name()), new Icon(icon)), "object-name");
        name.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(name, Priority.ALWAYS);
        var outcome = Controls.styled(new Label(match.outcome()), "muted");
        outcome.setMinWidth(Region.USE_PREF_SIZE);
        return Controls.styled(new HBox(name, outcome), "row");
    }
}
