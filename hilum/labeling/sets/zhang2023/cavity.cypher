// Cavity
// definition: A gas-filled space within a consolidation, a mass or a nodule.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'cavity'})
RETURN f.id AS finding
