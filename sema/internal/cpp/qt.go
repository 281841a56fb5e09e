package cpp

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// qtBases are the classes of Qt 5 and 6 that programs most often derive from.
var qtBases = nameSet(`
	QObject QThread QRunnable QCoreApplication QApplication QWidget QDialog QMainWindow QFrame QLabel QLineEdit
	QComboBox QPushButton QToolButton QMenu QToolBar QDockWidget QTabWidget QScrollArea QTextEdit QPlainTextEdit
	QAbstractItemModel QAbstractListModel QAbstractTableModel QSortFilterProxyModel QStyledItemDelegate QTableView
	QTreeView QListView QHeaderView`)

// qtVirtuals are all the virtual functions of the qtBases, apart from those that end in "Event".
var qtVirtuals = nameSet(`
	accept buddy canDropMimeData canFetchMore canInsertFromMimeData checkStateSet clearItemData closeEditor
	columnCount commitData connectNotify createEditor createMimeDataFromSelection createPopupMenu currentChanged data
	dataChanged destroyEditor devType disconnectNotify displayText doItemsLayout doSetTextCursor done drawBranches
	drawRow dropMimeData edit editorDestroyed event eventFilter exec fetchMore filterAcceptsColumn filterAcceptsRow
	flags focusNextPrevChild hasChildren hasHeightForWidth headerData heightForWidth hidePopup hitButton
	horizontalOffset horizontalScrollbarAction horizontalScrollbarValueChanged index indexAt initPainter
	initStyleOption initStyleOptionForIndex initViewItemOption inputMethodQuery insertColumns insertFromMimeData
	insertRows isIndexHidden itemData itemDelegateForIndex keyboardSearch lessThan loadResource mapFromSource
	mapSelectionFromSource mapSelectionToSource mapToSource match metaObject metric mimeData mimeTypes minimumSizeHint
	moveColumns moveCursor moveRows multiData nextCheckState notify open paint paintEngine paintSection paintingRoles
	parent qt_metacall qt_metacast redirected reject removeColumns removeRows reset resetInternalData revert roleNames
	rowCount rowsAboutToBeRemoved rowsInserted run scrollContentsBy scrollTo sectionSizeFromContents selectAll
	selectedIndexes selectionChanged selectionCommand setData setEditorData setHeaderData setItemData setModel
	setModelData setRootIndex setSelection setSelectionModel setSourceModel setVisible setupViewport sharedPainter
	showPopup sibling sizeHint sizeHintForColumn sizeHintForRow sort span startDrag submit supportedDragActions
	supportedDropActions tabInserted tabRemoved updateEditorData updateEditorGeometries updateEditorGeometry
	updateGeometries verticalOffset verticalScrollbarAction verticalScrollbarValueChanged viewOptions viewportSizeHint
	visualRect visualRegionForSelection`)

func isQtVirtual(s core.Symbol) bool {
	return qtVirtuals[s.Name()] || strings.HasSuffix(s.Text(), "Event")
}

// cannotOverrideIn reports whether a base is not seen, but is known to have no virtual function of the sought name.
func (o *overrideSearch) cannotOverrideIn(base *core.Type) bool {
	s := o.function
	isQts := base.Is(core.Outside) && qtBases[base.Name] || symbolOf(base).Has(mod.Forward) && qtBases[base.Symbol.Name()]
	return isQts && s.Kind() == tree.Method && !s.Has(mod.Virtual|mod.Override|mod.Sealed) && !isQtVirtual(s)
}
