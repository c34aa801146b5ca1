package dev.steward.ui.state;

import dev.steward.json.JsonWriter;
import dev.steward.meltano.history.StateHistory;
import dev.steward.meltano.lock.LockStatus;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.StateFlag;
import dev.steward.meltano.state.StateSummary;
import dev.steward.meltano.state.StateText;
import dev.steward.meltano.state.StoredState;
import dev.steward.ui.edit.Exports;
import dev.steward.ui.edit.StateActions;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The selected state: its bookmarks, its JSON and its history. Only the tab in view is worked out. */
public final class DetailViewModel extends ConnectedModel {
    public enum Tab {
        BOOKMARKS,
        JSON,
        HISTORY
    }

    /** A way of looking at a state's JSON. */
    public enum Form {
        EFFECTIVE(Messages.of("detail.effective"), Messages.of("detail.whatRunStartsFrom")),
        COMPLETED(Messages.of("detail.completed"), Messages.of("detail.writtenAtEndOf")),
        PARTIAL(Messages.of("detail.partial"), Messages.of("detail.writtenWhileRunIs")),
        TAP(Messages.of("detail.forTap"), Messages.of("detail.whatTapReceivesEffective"));

        private final String title;
        private final String meaning;

        Form(String title, String meaning) {
            this.title = title;
            this.meaning = meaning;
        }

        public String title() {
            return title;
        }

        public String meaning() {
            return meaning;
        }
    }

    final BookmarksViewModel bookmarks;
    final HistoryViewModel history;

    private final StateHistory stateHistory;
    private final ObservableValue<@Nullable StateRow> row;
    private final ObservableValue<Map<String, LockStatus>> locks;
    private final StateActions actions;
    private final Exports exports;
    private final Loadable<OpenedState> opened = loadable();
    private final Loadable<String> json = loadable();
    private final ObjectProperty<Tab> tab = new SimpleObjectProperty<>(Tab.BOOKMARKS);
    private final ObjectProperty<Form> form = new SimpleObjectProperty<>(Form.EFFECTIVE);
    private final BooleanProperty inView = new SimpleBooleanProperty();
    private @Nullable StateSummary asked;
    private @Nullable Runnable restoreTab;

    DetailViewModel(
            ScreenContext context,
            StateHistory stateHistory,
            ObservableValue<@Nullable StateRow> row,
            ObservableValue<Map<String, LockStatus>> locks,
            StateActions actions,
            Exports exports) {
        super(context);
        this.stateHistory = stateHistory;
        this.row = row;
        this.locks = locks;
        this.actions = actions;
        this.exports = exports;
        bookmarks = new BookmarksViewModel(context, opened.valueProperty(), actions);
        history = new HistoryViewModel(context, stateHistory, actions);
        row.addListener((property, old, current) -> open());
        inView.addListener((property, old, current) -> open());
        opened.onChange(current -> {
            if (current != null) {
                switchTabIfUnreadable(current.problem() != null);
            }
            fillTab();
        });
        tab.addListener((property, old, current) -> fillTab());
        form.addListener((property, old, current) -> fillTab());
    }

    /** Opening a state saves it in the history, so no state is opened before the user can see it. */
    public void comeIntoView() {
        inView.set(true);
    }

    public Loadable<OpenedState> opened() {
        return opened;
    }

    public ObservableValue<List<StateFlag>> flags() {
        return row.map(StateRow::flags).orElse(List.of());
    }

    public ObservableValue<@Nullable LockStatus> lock() {
        return row.flatMap(current -> locks.map(all -> all.get(current.stateId())));
    }

    public ObjectProperty<Tab> tabProperty() {
        return tab;
    }

    public ObjectProperty<Form> formProperty() {
        return form;
    }

    public Loadable<String> json() {
        return json;
    }

    public void edit() {
        opened.get().ifPresent(state -> actions.edit(state.stored()));
    }

    public void saveToFile() {
        opened.get().ifPresent(state -> exports.saveEffective(state.stored().state()));
    }

    public void export() {
        opened.get().ifPresent(state -> exports.export(List.of(state.stored().stateId())));
    }

    /** Runs one of the actions that take a state's ID. */
    public void act(BiConsumer<StateActions, String> action) {
        opened.get().ifPresent(state -> action.accept(actions, state.stored().stateId()));
    }

    private void open() {
        StateRow current = inView.get() ? row.getValue() : null;
        StateSummary before = asked;
        asked = current == null ? null : current.summary();
        if (current == null) {
            opened.clear();
        } else if (before == null || !before.stateId().equals(current.stateId())) {
            opened.load(job -> OpenedState.read(context.connection(), stateHistory, current.stateId(), job));
        } else if (!before.equals(asked)) {
            opened.update(job -> OpenedState.read(context.connection(), stateHistory, current.stateId(), job));
        }
    }

    /**
     * An unreadable state has no bookmarks, so its raw JSON is shown. The next readable state gets the earlier tab
     * back.
     */
    private void switchTabIfUnreadable(boolean unreadable) {
        if (unreadable && restoreTab == null) {
            Tab earlierTab = tab.get();
            Form earlierForm = form.get();
            restoreTab = () -> {
                form.set(earlierForm);
                tab.set(earlierTab);
            };
            form.set(Form.COMPLETED);
            tab.set(earlierTab == Tab.HISTORY ? earlierTab : Tab.JSON);
        } else if (!unreadable && restoreTab != null) {
            restoreTab.run();
            restoreTab = null;
        }
    }

    private void fillTab() {
        Optional<StoredState> stored = opened.get().map(OpenedState::stored);
        Form chosen = form.get();
        stored.filter(any -> tab.get() == Tab.JSON)
                .ifPresentOrElse(current -> json.load(job -> textOf(current.state(), chosen)), json::clear);
        history.open(stored.filter(any -> tab.get() == Tab.HISTORY)
                .map(StoredState::stateId)
                .orElse(null));
    }

    private static String textOf(State state, Form form) {
        return switch (form) {
            case EFFECTIVE -> JsonWriter.readable(state.effective());
            case COMPLETED -> StateText.ofHalf(state.completed());
            case PARTIAL -> StateText.ofHalf(state.partial());
            case TAP -> JsonWriter.readable(State.forTap(state.effective()));
        };
    }
}
