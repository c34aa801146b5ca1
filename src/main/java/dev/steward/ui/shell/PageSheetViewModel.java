package dev.steward.ui.shell;

import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.screen.Screen;

/** A page in a dialog, so that the user can visit it without losing the form that is open. */
public final class PageSheetViewModel extends DialogModel {
    final Screen screen;

    PageSheetViewModel(Screen screen) {
        this.screen = screen;
        screen.refresh();
    }
}
