package skein.sql.parser;

import com.google.common.base.Ascii;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.type.SqlType;
import skein.engine.text.ValueText;
import skein.sql.syntax.Name;
import skein.sql.syntax.Option;
import skein.sql.syntax.SequenceOptions;
import skein.sql.syntax.TableElement;
import skein.sql.syntax.TableElement.ColumnDefinition;
import skein.sql.syntax.TableElement.Copied;
import skein.sql.syntax.TableElement.Written;
import skein.sql.syntax.TypeName;

/// Builds the columns and constraints of a table from their parse trees.
final class ElementBuilder {
  private final ExpressionBuilder expressions;

  ElementBuilder(ExpressionBuilder expressions) {
    this.expressions = expressions;
  }

  List<TableElement> all(SqlParser.@Nullable TableElementsContext list) {
    if (list == null) {
      return List.of();
    }
    var elements = new ArrayList<TableElement>();
    for (var element : list.tableElement()) {
      var column = element.columnDefinition();
      if (column != null) {
        elements.add(column(column));
        elements.addAll(constraints(column));
      } else if (element.tableConstraint() != null) {
        elements.add(constraint(element.tableConstraint()));
      } else if (element.LIKE() != null) {
        elements.add(
            new TableElement.Like(Names.of(element.qualifiedName()), copied(element.likeOption())));
      } else {
        elements.add(
            new TableElement.Encoding(
                name(element.identifier()), StatementBuilder.options(element.optionList())));
      }
    }
    return elements;
  }

  ColumnDefinition column(SqlParser.ColumnDefinitionContext column) {
    Name name = Names.of(column.identifier());
    Boolean notNull = null;
    Written defaultValue = null;
    TableElement.Identity identity = null;
    var encoding = new ArrayList<Option>();
    for (var constraint : column.columnConstraint()) {
      if (constraint.COLLATE() != null) {
        Names.checkCollation(constraint.qualifiedName());
      } else if (constraint.ENCODING() != null) {
        encoding.addAll(StatementBuilder.options(constraint.optionList()));
      } else if (constraint.DEFAULT() != null || constraint.identity() != null) {
        if (defaultValue != null || identity != null) {
          throw Tokens.syntaxError(
              "multiple default values specified for column \"" + name + "\"",
              constraint.getStart());
        }
        defaultValue = constraint.DEFAULT() == null ? null : written(constraint.operand());
        identity = constraint.identity() == null ? null : identity(constraint.identity());
      }
      if (constraint.NULL() != null || constraint.identity() != null) {
        boolean declared = constraint.NULL() == null || constraint.NOT() != null;
        if (notNull != null && notNull != declared) {
          throw Tokens.syntaxError(
              "conflicting NULL/NOT NULL declarations for column \"" + name + "\"",
              constraint.getStart());
        }
        notNull = declared;
      }
    }
    TypeName type = column.type() == null ? null : Names.type(column.type());
    return new ColumnDefinition(
        name, type, notNull != null && notNull, defaultValue, identity, encoding);
  }

  /// The keys and checks that are written with a column.
  List<TableElement> constraints(SqlParser.ColumnDefinitionContext column) {
    var constraints = new ArrayList<TableElement>();
    for (var constraint : column.columnConstraint()) {
      Name name = name(constraint.identifier());
      if (constraint.check() != null) {
        constraints.add(
            new TableElement.CheckConstraint(name, written(constraint.check().expression()), true));
      } else if (constraint.PRIMARY() != null || constraint.UNIQUE() != null) {
        constraints.add(
            new TableElement.KeyConstraint(
                name, constraint.PRIMARY() != null, List.of(Names.of(column.identifier()))));
      }
    }
    return constraints;
  }

  TableElement constraint(SqlParser.TableConstraintContext constraint) {
    Name name = name(constraint.identifier());
    return constraint.check() != null
        ? new TableElement.CheckConstraint(
            name, written(constraint.check().expression()), constraint.VALID() == null)
        : new TableElement.KeyConstraint(
            name, constraint.PRIMARY() != null, Names.list(constraint.names()));
  }

  Written written(ParserRuleContext expression) {
    return new Written(expressions.build(expression), Tokens.source(expression));
  }

  static @Nullable Name name(SqlParser.@Nullable IdentifierContext name) {
    return name == null ? null : Names.of(name);
  }

  static TableElement.Identity identity(SqlParser.IdentityContext identity) {
    return new TableElement.Identity(
        identity.ALWAYS() != null ? Column.Identity.ALWAYS : Column.Identity.BY_DEFAULT,
        sequenceOptions(identity.sequenceOption()));
  }

  static SequenceOptions sequenceOptions(List<SqlParser.SequenceOptionContext> options) {
    var values =
        new EnumMap<SequenceOptions.Property, @Nullable Long>(SequenceOptions.Property.class);
    TypeName type = null;
    Name owner = null;
    Name name = null;
    var seen = new HashSet<String>();
    for (var option : options) {
      String word = option.word == null ? "AS" : Ascii.toUpperCase(option.word.getText());
      if (!seen.add(word)) {
        throw Tokens.syntaxError("conflicting or redundant options", option.getStart());
      }
      switch (word) {
        case "AS" -> type = Names.type(option.type());
        case "OWNED" -> owner = Names.of(option.qualifiedName());
        case "SEQUENCE" -> {
          if (!option.IDENTIFIER().getText().equals("name")) {
            throw Tokens.syntaxError(option.IDENTIFIER().getSymbol());
          }
          name = Names.of(option.qualifiedName());
        }
        case "CYCLE" -> values.put(SequenceOptions.Property.CYCLE, option.NO() == null ? 1L : null);
        default ->
            values.put(SequenceOptions.Property.valueOf(word), number(option.signedNumber()));
      }
    }
    return new SequenceOptions(values, type, owner, name);
  }

  private static @Nullable Long number(SqlParser.@Nullable SignedNumberContext number) {
    if (number == null) {
      return null;
    }
    try {
      return ValueText.parse(SqlType.BIGINT, number.getText(), ZoneOffset.UTC).asLong();
    } catch (SqlError error) {
      throw error.at(Tokens.at(number));
    }
  }

  private static Set<Copied> copied(List<SqlParser.LikeOptionContext> options) {
    var copied = EnumSet.noneOf(Copied.class);
    for (var option : options) {
      String word = Ascii.toUpperCase(option.label().getText());
      List<Copied> named =
          Stream.of(Copied.values())
              .filter(each -> word.equals("ALL") || word.equals(each.name()))
              .toList();
      if (named.isEmpty()) {
        throw Tokens.syntaxError(option.label().getStart());
      } else if (option.INCLUDING() != null) {
        copied.addAll(named);
      } else {
        named.forEach(copied::remove);
      }
    }
    return copied;
  }
}
