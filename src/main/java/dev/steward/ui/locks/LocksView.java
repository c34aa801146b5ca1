package dev.steward.ui.locks;

import dev.steward.meltano.lock.Lock;
import dev.steward.meltano.lock.LockStatus;
import dev.steward.text.Times;
import dev.steward.ui.control.Badges;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Feature;
import java.util.List;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

final class LocksView extends View<LocksViewModel> {
    @FXML
    private Label tally;

    @FXML
    private Button refresh;

    @FXML
    private Button clearStale;

    @FXML
    private LoadingPane listing;

    @FXML
    private TableView<Lock> lockTable;

    @FXML
    private TableColumn<Lock, Lock> idColumn;

    @FXML
    private TableColumn<Lock, Lock> statusColumn;

    @FXML
    private TableColumn<Lock, Lock> ageColumn;

    @FXML
    private TableColumn<Lock, Lock> expiryColumn;

    @FXML
    private VBox selection;

    @FXML
    private Label stateId;

    @FXML
    private HBox status;

    @FXML
    private Label meaning;

    @FXML
    private Label lockedAt;

    @FXML
    private Label lockId;

    @FXML
    private Label contention;

    @FXML
    private Label client;

    @FXML
    private Button clearLock;

    @Override
    protected void bindControls() {
        bind(tally, model.tally());
        onAction(clearStale, model.count(LockStatus.STALE).map(count -> count > 0), model::clearStale);
        listing.offer(model::offers);
        listing.follow(model.all());

        Cells.text(idColumn, Lock::stateId);
        Cells.node(statusColumn, lock -> Badges.of(lock.status()));
        Cells.text(ageColumn, Lock::ageInWords);
        Cells.text(expiryColumn, Lock::expiryInWords);

        RowBindings.bindMany(lockTable, model.locks());
        ContextMenus.offer(lockTable, clearLock, clearStale);

        ReadOnlyObjectProperty<Lock> selected = model.locks().selectedProperty();
        Visibility.when(selection, selected.isNotNull());
        bind(stateId, selected.map(Lock::stateId));
        Controls.hold(status, selected.map(Lock::status), Badges::of);
        bind(meaning, selected.map(Lock::meaning));
        bind(lockedAt, selected.map(lock -> Times.exact(lock.lockedAt())));
        bind(lockId, selected.map(Lock::lockId));
        Visibility.text(contention, model.contention());
        bind(client, model.client());
        ObservableValue<Integer> chosen = model.locks().selection().map(List::size);
        Visibility.when(clearLock, chosen.map(count -> count > 0));
        bind(
                clearLock,
                chosen.map(count -> count > 1
                        ? Messages.of("locks.clearLocksDialog", count)
                        : Messages.of("locks.clearLockDialog")));
        onAction(clearLock, model::clearSelected);
        NotGranted.because(model.denial(Feature.CLEAR_LOCKS), clearStale, clearLock);
        Visibility.when(refresh, !model.isLive());
        onAction(refresh, model::refresh);
        Observe.forLifeOf(tally, tally.sceneProperty(), scene -> {
            if (scene != null) {
                model.comeIntoView();
            }
        });
    }
}
