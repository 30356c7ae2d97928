package skein.sql.command;

import java.util.List;
import skein.core.catalog.QualifiedName;

/// A relation whose rows the coordinator makes. Plans read it through a
/// [skein.core.plan.PlanNode.Supplied] of the same name, with all its columns.
public record SystemView(QualifiedName name, List<Field> fields) {}
