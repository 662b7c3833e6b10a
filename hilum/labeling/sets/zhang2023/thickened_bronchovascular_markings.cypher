// Thickened bronchovascular markings
// definition: The bronchovascular markings are thickened, increased, coarse or enhanced.
// denied_by: markings_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'thickened_markings'})
RETURN f.id AS finding
