package list

import (
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"
)

// An outputNode is a column of the input with an encoding that we chose. Left to itself
// the library takes one from a list that also has those of the levels.
type outputNode struct {
	*parquet.Column
	fields   []parquet.Field
	encoding encoding.Encoding
}

func (n *outputNode) Fields() []parquet.Field     { return n.fields }
func (n *outputNode) Encoding() encoding.Encoding { return n.encoding }

func newOutputNode(c *parquet.Column, groups []format.RowGroup) *outputNode {
	n := &outputNode{Column: c}
	for _, child := range c.Columns() {
		n.fields = append(n.fields, newOutputNode(child, groups))
	}
	if c.Leaf() {
		n.encoding = encodingFor(c, groups)
	}
	return n
}

// encodingFor chooses between the two encodings that every reader knows. It keeps a
// dictionary only where that held nearly all values, since the writer has it in memory.
func encodingFor(c *parquet.Column, groups []format.RowGroup) encoding.Encoding {
	for _, g := range groups {
		chunk := &g.Columns[c.Index()].MetaData
		//lint:ignore SA1019 Spark still writes it
		hasDictionary := slices.Contains(chunk.Encoding, format.RLEDictionary) || slices.Contains(chunk.Encoding, format.PlainDictionary)
		if !hasDictionary || chunk.TotalUncompressedSize > 4<<20+3*chunk.NumValues {
			return &parquet.Plain
		}
	}
	return &parquet.RLEDictionary
}

// describeAs gives an output's metadata the input's schema and key-value pairs as they
// were written, since the library keeps only what it knows of them.
func describeAs(out, in *format.FileMetaData) {
	out.Schema, out.KeyValueMetadata = in.Schema, in.KeyValueMetadata
	leaves := slices.DeleteFunc(slices.Clone(in.Schema), func(e format.SchemaElement) bool { return !e.Type.Valid || e.NumChildren.V > 0 })
	for _, group := range out.RowGroups {
		for i := range group.Columns {
			chunk := &group.Columns[i]
			chunk.MetaData.Type = leaves[i].Type.V // which for a column of nulls it gets wrong
			if !hasPlainOrder(&leaves[i]) {
				chunk.MetaData.Statistics = format.Statistics{NullCount: chunk.MetaData.Statistics.NullCount}
				chunk.ColumnIndexOffset, chunk.ColumnIndexLength = 0, 0
			}
		}
	}
}

// hasPlainOrder reports whether a column's values sort as their stored form does. The
// library's minima and maxima of others can be wrong, and readers skip rows by them.
func hasPlainOrder(e *format.SchemaElement) bool {
	switch converted := e.ConvertedType; e.Type.V {
	case format.Boolean:
		return true
	case format.Int32, format.Int64:
		integer, isInteger := e.LogicalType.Value.(*format.IntType)
		return !(isInteger && !integer.IsSigned) && !(converted.Valid && deprecated.Uint8 <= converted.V && converted.V <= deprecated.Uint64)
	case format.ByteArray:
		return converted.Valid && converted.V == deprecated.UTF8
	}
	return false
}
