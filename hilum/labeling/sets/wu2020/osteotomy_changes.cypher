// Osteotomy changes
// definition: A surgeon has cut or removed bone, other than by sternotomy.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'osteotomy'})
RETURN f.id AS finding
