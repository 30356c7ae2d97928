// The statements that create, alter, empty and drop things. `Sql.g4` imports these rules.
parser grammar Definitions;

tokens {
    ADD, ALWAYS, ATTACH, CACHE, CONCURRENTLY, CONTINUE, DETACH, ENCODING, EVERY, EXCHANGE, EXCLUDING,
    GENERATED, GLOBAL, IDENTITY, IMMEDIATE, INCLUDE, INCLUDING, INCLUSIVE, INCREMENT, INDEX, INITIALLY,
    KEY, MAXVALUE, METHOD, MINVALUE, OPTIONS, OWNED, PRESERVE, REFRESH, RENAME, RESTART, SEQUENCE, SPLIT, TEMP,
    TEMPLATE, TEMPORARY, TRUNCATE, TYPE, VALID, VALIDATE, VALIDATION
}

// The keywords that are declared here. All can name anything.
definitionWord
    : ADD | ALWAYS | ATTACH | CACHE | CONCURRENTLY | CONTINUE | DETACH | ENCODING | EVERY | EXCHANGE
    | EXCLUDING | GENERATED | GLOBAL | IDENTITY | IMMEDIATE | INCLUDE | INCLUDING | INCLUSIVE
    | INCREMENT | INDEX | INITIALLY | KEY | MAXVALUE | METHOD | MINVALUE | OPTIONS | OWNED | PRESERVE
    | REFRESH | RENAME | RESTART | SEQUENCE | SPLIT | TEMP | TEMPLATE | TEMPORARY | TRUNCATE | TYPE | VALID
    | VALIDATE | VALIDATION
    ;

definition
    : CREATE SCHEMA ifNotExists? identifier? schemaExtra?                     # createSchema
    | CREATE temporary? TABLE ifNotExists? qualifiedName tableShape? tableClause*
      (AS query (WITH NO? DATA)? distribution?)?                              # createTable
    | CREATE (OR REPLACE)? temporary? VIEW qualifiedName names? viewOptions?
      AS query viewOptions?                                                   # createView
    | CREATE MATERIALIZED VIEW ifNotExists? qualifiedName names? tableClause*
      AS query (WITH NO? DATA)? distribution?                                 # createMaterializedView
    | REFRESH MATERIALIZED VIEW CONCURRENTLY? qualifiedName (WITH NO? DATA)?  # refresh
    | CREATE UNIQUE? INDEX concurrently? (ifNotExists? name=identifier)? ON ONLY? qualifiedName
      (USING method=identifier)? '(' indexKey (',' indexKey)* ')' indexExtra* # createIndex
    | CREATE temporary? SEQUENCE ifNotExists? qualifiedName sequenceOption*   # createSequence
    | CREATE TABLESPACE identifier (OWNER {refuse("OWNER");})?
      LOCATION string (WITH optionList)?                                      # createTablespace
    | DROP (kind=(SCHEMA | TABLE | VIEW | SEQUENCE | TABLESPACE) | kind=INDEX concurrently?
      | kind=MATERIALIZED VIEW) ifExists? qualifiedName (',' qualifiedName)* dropBehavior?                        # drop
    | ALTER (kind=(TABLE | VIEW | INDEX | SEQUENCE) | kind=MATERIALIZED VIEW) ifExists? ONLY? qualifiedName
      (alteration (',' alteration)* | sequenceOption+)                        # alter
    | ALTER SCHEMA from=identifier (RENAME TO to=identifier | OWNER {refuse("OWNER");})  # renameSchema
    | TRUNCATE TABLE? truncated (',' truncated)* ((RESTART | CONTINUE) IDENTITY)? dropBehavior?  # truncate
    ;

ifExists: IF EXISTS;

ifNotExists: IF NOT EXISTS;

dropBehavior: CASCADE | RESTRICT;

temporary: (GLOBAL | LOCAL)? (TEMP | TEMPORARY);

concurrently: CONCURRENTLY {refuse("CONCURRENTLY");};

schemaExtra: AUTHORIZATION {refuse("AUTHORIZATION");} | CREATE {refuse("CREATE within CREATE SCHEMA");};

viewOptions: WITH {refuse("a view with options");};

truncated: ONLY? qualifiedName;

// Tables

tableShape
    : tableElements
    | PARTITION OF qualifiedName tableElements? partitionBound
    | OF {refuse("a typed table");}
    ;

tableElements: '(' (tableElement (',' tableElement)*)? ')';

tableElement
    : columnDefinition
    | tableConstraint
    | LIKE qualifiedName likeOption*
    | (COLUMN identifier | DEFAULT COLUMN) ENCODING optionList
    ;

likeOption: (INCLUDING | EXCLUDING) label;

columnDefinition: identifier (type | WITH OPTIONS)? columnConstraint*;

columnConstraint
    : (CONSTRAINT identifier)?
      ( NOT? NULL
      | DEFAULT operand
      | identity
      | check
      | (PRIMARY KEY | UNIQUE nullsTreatment?) keyExtra*
      | REFERENCES {refuse("a foreign key");}
      )
    | timing
    | COLLATE qualifiedName
    | ENCODING optionList
    | IDENTIFIER {refuseIfAmong("COMPRESSION", "STORAGE");}
    ;

identity
    : GENERATED (ALWAYS | BY DEFAULT) AS
      (IDENTITY ('(' sequenceOption+ ')')? | ('(' | OPEN_QUERY) {refuse("a generated column");})
    ;

tableConstraint
    : (CONSTRAINT identifier)?
      ( check (NOT VALID)?
      | (PRIMARY KEY | UNIQUE nullsTreatment?) (names keyExtra* | USING {refuse("USING INDEX");}) timing*
      | FOREIGN {refuse("a foreign key");}
      | EXCLUDE USING {refuse("an exclusion constraint");}
      )
    ;

check: CHECK ('(' expression ')' | OPEN_QUERY {refuse("a subquery in CHECK");}) (NO {refuse("NO INHERIT");})?;

timing
    : NOT DEFERRABLE
    | INITIALLY IMMEDIATE
    | (DEFERRABLE | INITIALLY IDENTIFIER) {refuse("a deferred constraint");}
    ;

nullsTreatment: NULLS (DISTINCT | NOT {refuse("NULLS NOT DISTINCT");});

keyExtra
    : INCLUDE {refuse("INCLUDE");}
    | WITH '(' {refuse("an option of an index");}
    | (USING INDEX)? TABLESPACE {refuse("a tablespace of an index");}
    ;

indexKey: expression (IDENTIFIER {refuse("an operator class");})? (ASC | DESC)? (NULLS (FIRST | LAST))?;

indexExtra: keyExtra | nullsTreatment | WHERE {refuse("a partial index");};

tableClause
    : distribution                                                            # distributedBy
    | PARTITION BY partitionKey subpartitionBy* classicPartitions?            # partitionBy
    | ORDER BY '(' sortItem (',' sortItem)* ')'                               # sortedBy
    | WITH optionList                                                         # storageOptions
    | USING identifier                                                        # accessMethod
    | TABLESPACE identifier                                                   # inTablespace
    | ON COMMIT ((PRESERVE | DELETE) ROWS | DROP)                             # onCommit
    | INHERITS {refuse("INHERITS");}                                          # inherits
    ;

distribution: DISTRIBUTED (BY names | RANDOMLY | REPLICATED | IDENTIFIER {refuseIfAmong("MASTERONLY");});

// Partitions

partitionKey: identifier '(' expressions ')';

partitionBound
    : DEFAULT
    | FOR VALUES FROM '(' from=expressions ')' TO '(' to=expressions ')'
    | FOR VALUES IN '(' listed=expressions ')'
    | FOR VALUES WITH optionList
    ;

subpartitionBy: SUBPARTITION BY partitionKey (SUBPARTITION TEMPLATE classicPartitions)?;

wholeTemplate: classicPartitions EOF;

// `(VALUES (` looks like the start of a query.
classicPartitions: ('(' | OPEN_QUERY) classicPartition (',' classicPartition)* ')';

classicPartition
    : (DEFAULT (PARTITION | SUBPARTITION) identifier | ((PARTITION | SUBPARTITION) identifier)? classicBound)
      classicRest
    ;

classicBound
    : VALUES '(' expressions ')'
    | (START low=rangeEnd (END high=rangeEnd)? | END high=rangeEnd) (EVERY '(' every=expression ')')?
    ;

rangeEnd: '(' expression ')' (INCLUSIVE | EXCLUSIVE)?;

classicRest: (WITH optionList)? (TABLESPACE identifier)? classicPartitions?;

chosenPartition
    : DEFAULT PARTITION ifExists?
    | PARTITION ifExists? (FOR '(' expression ')' | identifier)
    ;

splitTarget: DEFAULT PARTITION | PARTITION identifier;

// Sequences

sequenceOption
    : AS type
    | word=INCREMENT BY? signedNumber
    | word=START WITH? signedNumber
    | word=RESTART (WITH? signedNumber)?
    | word=(MINVALUE | MAXVALUE | CACHE) signedNumber
    | NO word=(MINVALUE | MAXVALUE | CYCLE)
    | word=CYCLE
    | (word=OWNED BY | word=SEQUENCE IDENTIFIER) qualifiedName
    ;

// Alterations

alteration
    : ADD (PARTITION identifier? classicBound | DEFAULT PARTITION identifier) classicRest  # addPartition
    | ADD tableConstraint                                                     # addConstraint
    | ADD COLUMN? ifNotExists? columnDefinition                               # addColumn
    | DROP chosenPartition dropBehavior?                                      # dropPartition
    | DROP CONSTRAINT ifExists? identifier dropBehavior?                      # dropConstraint
    | DROP COLUMN? ifExists? identifier dropBehavior?                         # dropColumn
    | ALTER chosenPartition alteration                                        # alterPartition
    | ALTER COLUMN? identifier columnAlteration                               # alterColumn
    | VALIDATE CONSTRAINT identifier                                          # validateConstraint
    | RENAME chosenPartition TO to=identifier                                 # renamePartition
    | RENAME ((COLUMN | CONSTRAINT)? from=identifier)? TO to=identifier       # rename
    | SET SCHEMA identifier                                                   # setSchema
    | SET TABLESPACE identifier                                               # setTablespace
    | SET (WITH optionList distribution? | distribution)                      # setDistribution
    | SET (ACCESS METHOD identifier (WITH optionList)? | optionList)          # setStorage
    | RESET optionList                                                        # resetStorage
    | SET SUBPARTITION TEMPLATE ('(' ')' | classicPartitions)                 # setTemplate
    | ATTACH PARTITION qualifiedName partitionBound                           # attach
    | DETACH PARTITION qualifiedName concurrently?                            # detach
    | TRUNCATE chosenPartition dropBehavior?                                  # truncatePartition
    | EXCHANGE chosenPartition WITH TABLE qualifiedName ((WITH | WITHOUT) VALIDATION)?  # exchangePartition
    | SPLIT chosenPartition (AT '(' expressions ')' | classicBound)
      (INTO '(' splitTarget ',' splitTarget ')')?                             # splitPartition
    | ( (OWNER | CLUSTER | OF | NO | NOT | SET WITHOUT) {refuse("ALTER with " + previousWord());}
      | SET IDENTIFIER {refuseIfAmong("LOGGED", "UNLOGGED");}
      | IDENTIFIER {refuseIfAmong("ENABLE", "DISABLE", "FORCE", "INHERIT", "REPLICA", "EXPAND", "REPACK");}
      )                                                                       # otherAlteration
    ;

columnAlteration
    : (SET DATA)? TYPE type (COLLATE qualifiedName)? (USING expression)?      # retype
    | (SET DEFAULT expression | DROP DEFAULT)                                 # setDefault
    | (SET | DROP) NOT NULL                                                   # setNotNull
    | SET ENCODING optionList                                                 # setEncoding
    | ADD identity                                                            # addIdentity
    | DROP IDENTITY ifExists?                                                 # dropIdentity
    | identityChange+                                                         # alterIdentity
    | ( (SET | RESET) '(' {refuse("an option of a column");}
      | (SET | DROP) IDENTIFIER {refuseIfAmong("STATISTICS", "STORAGE", "COMPRESSION", "EXPRESSION");}
      )                                                                       # otherColumnAlteration
    ;

identityChange: SET GENERATED (ALWAYS | BY DEFAULT) | SET? sequenceOption;
