package dev.steward.ui.ingest;

import dev.steward.ingest.health.Duplicates;
import dev.steward.text.Amounts;
import dev.steward.text.Words;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.model.Messages;
import java.util.List;
import javafx.fxml.FXML;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import org.kordamp.ikonli.feather.Feather;

final class KeysView extends View<KeysViewModel> {
    @FXML
    private LoadingPane finding;

    @FXML
    private TableView<Duplicates.Key> keyTable;

    @FXML
    private TableColumn<Duplicates.Key, Duplicates.Key> keyColumn;

    @FXML
    private TableColumn<Duplicates.Key, Duplicates.Key> countColumn;

    @FXML
    private LoadingPane reading;

    @FXML
    private TableView<Duplicates.Version> versionTable;

    @FXML
    private TableColumn<Duplicates.Version, Duplicates.Version> fateColumn;

    @FXML
    private TableColumn<Duplicates.Version, Duplicates.Version> rowColumn;

    @Override
    protected void bindControls() {
        finding.follow(model.found);
        keyColumn.textProperty().bind(model.keyTitle());
        Cells.text(keyColumn, Duplicates.Key::text);
        Cells.text(countColumn, key -> Amounts.number(key.versions()));
        RowBindings.bind(keyTable, model.keys);

        reading.follow(model.versions);
        Cells.node(fateColumn, KeysView::badgeOf);
        Cells.node(
                rowColumn,
                version -> Cells.valueOver(
                        version.values().isEmpty() ? Messages.of("keys.noColumnDiffers") : version.valuesInWords(),
                        Words.listed(
                                version.deleted() ? Messages.of("keys.delete") : "",
                                version.version().isEmpty() ? "" : Messages.of("keys.version", version.version()),
                                Messages.of("keys.part", version.part()))));
        versionTable.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        Observe.forLifeOf(
                versionTable,
                model.versions.orElse(List.of()),
                all -> versionTable.getItems().setAll(all));
    }

    private static Badge badgeOf(Duplicates.Version version) {
        return switch (version.fate()) {
            case WINNER ->
                version.deleted()
                        ? new Badge(Messages.of("keys.winnerDeleted"), Feather.TRASH, Tone.SUCCESS)
                        : new Badge(Messages.of("keys.winner"), Feather.CHECK, Tone.SUCCESS);
            case WAITING -> new Badge(Messages.of("keys.awaitsMerge"), Feather.CLOCK, Tone.WARNING);
            case STRANDED -> new Badge(Messages.of("keys.neverMerges"), Feather.ALERT_OCTAGON, Tone.DANGER);
            case HISTORY -> new Badge(Messages.of("common.history"), Feather.LAYERS, Tone.NEUTRAL);
        };
    }
}
