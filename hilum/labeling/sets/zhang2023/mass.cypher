// Mass
// definition: A lesion in the lung that the report calls a mass, which is one over 3 cm across.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lung_mass'})
RETURN f.id AS finding
