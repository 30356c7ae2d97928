package skein.sql.parser;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.sql.syntax.Alteration;
import skein.sql.syntax.Bound;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;

/// Builds the actions of ALTER from their parse trees.
final class AlterationBuilder extends SqlBaseVisitor<Alteration> {
  private final ExpressionBuilder expressions;
  private final ElementBuilder elements;
  private final PartitionBuilder partitions;

  AlterationBuilder(QueryBuilder queries) {
    this.expressions = queries.expressions();
    this.elements = new ElementBuilder(expressions);
    this.partitions = new PartitionBuilder(expressions);
  }

  static boolean cascades(SqlParser.@Nullable DropBehaviorContext behavior) {
    return behavior != null && behavior.CASCADE() != null;
  }

  @Override
  public Alteration visitAddColumn(SqlParser.AddColumnContext tree) {
    var column = tree.columnDefinition();
    return new Alteration.AddColumn(
        elements.column(column), elements.constraints(column), tree.ifNotExists() != null);
  }

  @Override
  public Alteration visitDropColumn(SqlParser.DropColumnContext tree) {
    return new Alteration.DropColumn(
        Names.of(tree.identifier()), tree.ifExists() != null, cascades(tree.dropBehavior()));
  }

  @Override
  public Alteration visitAlterColumn(SqlParser.AlterColumnContext tree) {
    Name column = Names.of(tree.identifier());
    return switch (tree.columnAlteration()) {
      case SqlParser.RetypeContext retype -> {
        if (retype.COLLATE() != null) {
          Names.checkCollation(retype.qualifiedName());
        }
        yield new Alteration.Retype(
            column, Names.type(retype.type()), optional(retype.expression()));
      }
      case SqlParser.SetDefaultContext set ->
          new Alteration.SetDefault(
              column, set.SET() == null ? null : elements.written(set.expression()));
      case SqlParser.SetNotNullContext set -> new Alteration.SetNotNull(column, set.SET() != null);
      case SqlParser.SetEncodingContext set ->
          new Alteration.SetEncoding(column, StatementBuilder.options(set.optionList()));
      case SqlParser.AddIdentityContext add ->
          new Alteration.AddIdentity(column, ElementBuilder.identity(add.identity()));
      case SqlParser.DropIdentityContext drop ->
          new Alteration.DropIdentity(column, drop.ifExists() != null);
      case SqlParser.AlterIdentityContext alter -> alterIdentity(column, alter.identityChange());
      default -> throw Tokens.syntaxError(tree.columnAlteration().getStart());
    };
  }

  private static Alteration alterIdentity(
      Name column, List<SqlParser.IdentityChangeContext> changes) {
    Column.Identity kind = null;
    var options = new ArrayList<SqlParser.SequenceOptionContext>();
    for (var change : changes) {
      var option = change.sequenceOption();
      if (option == null) {
        kind = change.ALWAYS() != null ? Column.Identity.ALWAYS : Column.Identity.BY_DEFAULT;
      } else if ((change.SET() == null) == (option.RESTART() != null)) {
        options.add(option);
      } else {
        throw Tokens.syntaxError(option.getStart());
      }
    }
    return new Alteration.AlterIdentity(column, kind, ElementBuilder.sequenceOptions(options));
  }

  @Override
  public Alteration visitAddConstraint(SqlParser.AddConstraintContext tree) {
    return new Alteration.AddConstraint(elements.constraint(tree.tableConstraint()));
  }

  @Override
  public Alteration visitDropConstraint(SqlParser.DropConstraintContext tree) {
    return new Alteration.DropConstraint(Names.of(tree.identifier()), tree.ifExists() != null);
  }

  @Override
  public Alteration visitValidateConstraint(SqlParser.ValidateConstraintContext tree) {
    return new Alteration.ValidateConstraint(Names.of(tree.identifier()));
  }

  @Override
  public Alteration visitRename(SqlParser.RenameContext tree) {
    Name to = Names.of(tree.to);
    if (tree.from == null) {
      return new Alteration.Rename(to);
    }
    return tree.CONSTRAINT() != null
        ? new Alteration.RenameConstraint(Names.of(tree.from), to)
        : new Alteration.RenameColumn(Names.of(tree.from), to);
  }

  @Override
  public Alteration visitSetSchema(SqlParser.SetSchemaContext tree) {
    return new Alteration.SetSchema(Names.of(tree.identifier()));
  }

  @Override
  public Alteration visitSetTablespace(SqlParser.SetTablespaceContext tree) {
    return new Alteration.SetTablespace(Names.of(tree.identifier()));
  }

  @Override
  public Alteration visitSetDistribution(SqlParser.SetDistributionContext tree) {
    return new Alteration.SetDistribution(
        tree.distribution() == null ? null : TableBuilder.distribution(tree.distribution()),
        StatementBuilder.options(tree.optionList()));
  }

  @Override
  public Alteration visitSetStorage(SqlParser.SetStorageContext tree) {
    return new Alteration.SetStorage(
        ElementBuilder.name(tree.identifier()), StatementBuilder.options(tree.optionList()));
  }

  @Override
  public Alteration visitResetStorage(SqlParser.ResetStorageContext tree) {
    return new Alteration.ResetStorage(StatementBuilder.options(tree.optionList()));
  }

  @Override
  public Alteration visitAttach(SqlParser.AttachContext tree) {
    return new Alteration.Attach(
        Names.of(tree.qualifiedName()), partitions.bound(tree.partitionBound()));
  }

  @Override
  public Alteration visitDetach(SqlParser.DetachContext tree) {
    return new Alteration.Detach(Names.of(tree.qualifiedName()));
  }

  @Override
  public Alteration visitAddPartition(SqlParser.AddPartitionContext tree) {
    return new Alteration.AddPartition(
        partitions.classic(
            tree.identifier(), tree.classicBound(), tree.classicRest(), Tokens.at(tree)));
  }

  @Override
  public Alteration visitSetTemplate(SqlParser.SetTemplateContext tree) {
    return new Alteration.SetTemplate(PartitionBuilder.template(tree.classicPartitions()));
  }

  @Override
  public Alteration visitAlterPartition(SqlParser.AlterPartitionContext tree) {
    return new Alteration.AlterPartition(chosen(tree.chosenPartition()), visit(tree.alteration()));
  }

  @Override
  public Alteration visitDropPartition(SqlParser.DropPartitionContext tree) {
    return new Alteration.DropPartition(
        chosen(tree.chosenPartition()), cascades(tree.dropBehavior()));
  }

  @Override
  public Alteration visitTruncatePartition(SqlParser.TruncatePartitionContext tree) {
    return new Alteration.TruncatePartition(chosen(tree.chosenPartition()));
  }

  @Override
  public Alteration visitRenamePartition(SqlParser.RenamePartitionContext tree) {
    return new Alteration.RenamePartition(chosen(tree.chosenPartition()), Names.of(tree.to));
  }

  /// As in Greenplum 7, the rows are checked also WITHOUT VALIDATION: pruning relies on the bounds.
  @Override
  public Alteration visitExchangePartition(SqlParser.ExchangePartitionContext tree) {
    return new Alteration.ExchangePartition(
        chosen(tree.chosenPartition()), Names.of(tree.qualifiedName()));
  }

  @Override
  public Alteration visitSplitPartition(SqlParser.SplitPartitionContext tree) {
    var into = new ArrayList<@Nullable Name>();
    tree.splitTarget().forEach(target -> into.add(ElementBuilder.name(target.identifier())));
    Bound cut =
        tree.AT() != null
            ? new Bound.Listed(expressions.list(tree.expressions()), Tokens.at(tree.expressions()))
            : partitions.bound(tree.classicBound());
    return new Alteration.SplitPartition(chosen(tree.chosenPartition()), cut, into);
  }

  private Alteration.Chosen chosen(SqlParser.ChosenPartitionContext partition) {
    return new Alteration.Chosen(
        ElementBuilder.name(partition.identifier()),
        optional(partition.expression()),
        partition.ifExists() != null,
        Tokens.at(partition));
  }

  private @Nullable Expression optional(SqlParser.@Nullable ExpressionContext expression) {
    return expression == null ? null : expressions.build(expression);
  }
}
