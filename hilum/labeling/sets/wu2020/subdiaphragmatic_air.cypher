// Subdiaphragmatic air
// definition: There is free gas beneath the diaphragm.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'subdiaphragmatic_air'})
RETURN f.id AS finding
